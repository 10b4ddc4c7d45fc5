"""All that Findsight fetches from the network: IIIF, OAI-PMH and web sites."""
