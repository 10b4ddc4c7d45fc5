THESAURUS = """
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix : <http://example.org/> .
:scheme a skos:ConceptScheme ; skos:prefLabel "Things" .
:animals skos:prefLabel "Animals"@en, "Tiere"@de ; skos:narrower :dogs .
:pets a skos:Concept ; xl:prefLabel [ xl:literalForm "Pets"@en-GB ] .
:dogs skos:prefLabel "Dogs"@en, "Hunde"@de ; skos:altLabel "hounds"@en ;
    skos:hiddenLabel "doggs" ; skos:broader :pets ; skos:scopeNote "Tame & \\"true\\" <ones>" .
:golden skos:prefLabel "Golden retrievers"@en ; skos:broader :dogs .
"""
