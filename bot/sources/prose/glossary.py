"""The terms with which the blog's translators lay out a release post, and the English that each stands for.

The readers of stages and headings know only English. A translation reaches them through this table.
"""

import re
from functools import lru_cache

# Chinese, then Japanese, then Korean.
_TERMS = {
    "alpha": "アルファ 알파",
    "beta": "ベータ 베타",
    "stable": "稳定 正式发布 正式可用 安定版 一般提供 正式リリース 스테이블 안정화 안정",
    "stability": "稳定性 安定性 안정성",
    "removal": "移除 删除 撤回 削除 撤廃 제거 삭제",
    "deprecation": "弃用 废弃 非推奨化 非推奨 사용_중단 사용중단 지원_중단",
    "graduating": "进入 进阶 升级 晋升 晋级 毕业 昇格 移行 卒業 승격 진입 졸업",
    "from": "从",
    "future": "未来 将来 今後 향후",
    "features": "功能 特性 增强 改进 機能改善 機能強化 機能 기능 개선_사항",
    "spotlight": "亮点 重点 速览 ハイライト 主なアップデート情報 하이라이트",
    "changes": "更新 变更 变化 変更点 変更 アップデート 업데이트 변경_사항",
    "stage": "阶段 状态 段階 ステージ 단계",
    "new": "新 신규 새로운",
    "key": "主要 主な 주요",
    "other": "其他 その他 기타",
    "notable": "值得注意 注目 주목할_만한",
    "community": "社区 コミュニティ 커뮤니티",
    "release": "版本 版 リリース 릴리스",
    "Kubernetes": "쿠버네티스",
    "and": "的 和 与 及 为 到 至 中 已 및",  # with the particles that only join the other terms
}
_ENGLISH = {term.replace("_", " "): word for word, terms in _TERMS.items() for term in terms.split()}
_TERM = re.compile("|".join(sorted(_ENGLISH, key=len, reverse=True)))
# Japanese writes its particles and endings in hiragana. Korean's follow the word at once.
_ENDINGS = re.compile(r"[\u3040-\u309f]+|(?<=[ -~])(?:으?로|에서|[의된들와과])+(?![\uac00-\ud7a3])")


def glossed(text: str) -> str:
    """The text with each known term in English. It is for matching, and never shown."""
    return text if text.isascii() else _glossed(text)


@lru_cache(maxsize=64)  # a heading is asked several things in a row
def _glossed(text: str) -> str:
    english = _TERM.sub(lambda term: f" {_ENGLISH[term[0]]} ", text)
    return " ".join(_ENDINGS.sub(" ", english).split())
