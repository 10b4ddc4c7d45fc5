"""One decoder for each family of formats. Each imports its library when first needed."""
