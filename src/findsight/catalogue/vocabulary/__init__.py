"""The controlled vocabulary of tags.

Tags stay plain text. One stands for a term when it folds to one of the term's labels, so tags from
files and imports join the vocabulary without being rewritten.
"""
