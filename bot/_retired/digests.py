"""What a digest once did to a post's summary. The summariser now writes the whole line."""

from bot.model.change import Change


def gist(post: Change) -> str:
    return post.summary
