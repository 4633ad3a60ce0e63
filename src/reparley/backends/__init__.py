"""Pretrained models behind small interfaces: finding, converting and caching them, and feeding them in batches."""
