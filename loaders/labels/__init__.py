"""From rows of text to items, ratings and predictions."""
