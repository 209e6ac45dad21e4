"""Pure decisions: reconcile the sources into timelines, attribute posts, search and diff."""
