"""Read HTML and Markdown: what a post is, which features it names, and its summary."""
