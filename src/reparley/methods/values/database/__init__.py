"""Values in corpora whose database lists every entity, where counts and "no match" can be checked."""
