"""Usage: adaptive_detector.py VIDEO. Prints the start of each shot after the first, as JSON."""

import json
import sys

from scenedetect import AdaptiveDetector, detect

print(json.dumps([start.seconds for start, _ in detect(sys.argv[1], AdaptiveDetector())[1:]]))
