"""Whether two phrases are opposites. These often join the same pairs, and an embedding rates them as close."""

from ontokeep.model.verbs import lemma
from ontokeep.relations.wording import wording

_OPPOSITES = (
    "open close, open shut, start stop, start end, start finish, begin end, begin finish, enter exit, enter leave, "
    "join leave, arrive depart, arrive leave, buy sell, lend borrow, import export, send receive, give take, win lose, "
    "add remove, add delete, create delete, create destroy, build demolish, build destroy, accept reject, "
    "approve reject, accept decline, allow deny, allow block, grant deny, grant revoke, confirm deny, pass fail, "
    "enable disable, include exclude, increase decrease, raise lower, rise fall, promote demote, hire fire, love hate, "
    "praise criticize, attack defend, deposit withdraw, upload download, upgrade downgrade, encrypt decrypt, "
    "encode decode, attach detach, push pull, read write, input output, plaintiff defendant, creditor debtor"
)
_PAIRS = {frozenset(pair.split()) for pair in _OPPOSITES.split(", ")}
_REVERSING = ("un", "dis", "de", "in", "non", "anti", "counter", "mis")


def are_opposites(one: str, other: str) -> bool:
    ones, others = ({form for word in wording(name).words for form in (word, lemma(word))} for name in (one, other))
    return any(
        frozenset((a, b)) in _PAIRS or any(a == prefix + b or b == prefix + a for prefix in _REVERSING)
        for a in ones - others
        for b in others - ones
    )
