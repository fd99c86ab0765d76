"""Where files come from: folders, GitHub, Hugging Face and URLs."""
