"""SimEstIm (Banfi, PhD thesis, Fribourg, 2000): segment, merge, describe, match."""
