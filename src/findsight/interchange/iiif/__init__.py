"""IIIF both ways: reading manifests, and serving manifests and images."""
