"""Jobs that build on searching: browsing, collecting, duplicates, geotagging and labelling."""
