"""Running checkpoints through transformers: on a GPU, or those that have no graph of ours.

Only `devices` and `encoder` may be imported without the extra `torch`.
"""
