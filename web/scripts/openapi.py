"""Print the API's description, from which the page's types are generated."""

import json

from findsight.server.app import create_app

print(json.dumps(create_app().openapi()))
