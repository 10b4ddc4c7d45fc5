"""The release. It stands here because asking the package metadata would slow every start."""

VERSION = "0.1.0"
