"""Thesauri in SKOS, as RDF/XML or Turtle."""
