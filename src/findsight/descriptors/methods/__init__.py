"""One descriptor in each module: `edge_histogram` holds the class `EdgeHistogram`."""
