"""What a paper prints."""
