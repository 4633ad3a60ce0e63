"""Experiments that measure what augmentation gains: `lift`, `tune` and `study`."""
