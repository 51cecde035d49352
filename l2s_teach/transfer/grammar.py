"""A word-order grammar: for each kind of dependent, how often it follows its head."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from l2s_teach.corpus import RELATIONS, Sentence

# Kind -> the share of such dependents that follow their head: 0 is always before, 1 always after.
Grammar = Mapping[str, float]

# Kind -> what linguists call such dependents, and their head. Others, such as conj, never move.
KINDS = {
    "nsubj": ("subjects", "the verb"),
    "obj": ("objects", "the verb"),
    "obj:pron": ("pronoun objects", "the verb"),
    "obl": ("obliques", "the verb"),
    "advmod:verb": ("adverbs", "the verb"),
    "advmod:part": ("particles such as 'not'", "their head"),
    "aux": ("auxiliaries", "the verb"),
    "cop": ("copulas", "the predicate"),
    "xcomp": ("infinitive complements", "the verb"),
    "ccomp": ("complement clauses", "the verb"),
    "advcl": ("adverbial clauses", "the verb"),
    "mark": ("subordinators", "their clause"),
    "case": ("adpositions", "the noun"),
    "case:part": ("case particles", "the noun"),
    "amod": ("adjectives", "the noun"),
    "det": ("determiners", "the noun"),
    "nummod": ("numerals", "the noun"),
    "compound": ("compound modifiers", "the noun"),
    "nmod:poss": ("possessors", "the noun"),
    "nmod": ("noun modifiers", "the noun"),
    "acl": ("participial clauses", "the noun"),
    "acl:relcl": ("relative clauses", "the noun"),
    "advmod": ("degree adverbs", "their head"),
}
MAIN_KINDS = ("nsubj", "obj", "case", "amod", "nmod", "aux")
SAME_KIND = {"csubj": "nsubj", "expl": "nsubj", "iobj": "obj"}


def kinds_of(sentence: Sentence) -> list[str]:
    """Each word's kind: its relation, split where languages order its parts differently."""
    if sentence.heads is None or sentence.labels is None:
        raise ValueError("Word order is read off trees: each sentence needs heads and labels.")
    kinds = []
    for label, tag, head in zip(sentence.labels, sentence.tags, sentence.heads):
        relation, _, subtype = label.partition(":")
        kind = SAME_KIND.get(relation, relation)
        under_verb = sentence.tags[head - 1] == "VERB"
        if head == 0:
            kind = "root"
        elif kind in ("nmod", "det") and subtype == "poss":
            kind = "nmod:poss"
        elif kind == "acl" and subtype == "relcl":
            kind = "acl:relcl"
        elif kind == "obj" and tag == "PRON":
            kind = "obj:pron"
        elif kind in ("case", "advmod") and tag == "PART":
            kind += ":part"
        elif kind in ("advmod", "compound") and under_verb:
            kind += ":verb"
        kinds.append(kind)
    return kinds


def foreign_relations(trees: Iterable[Sentence], expected: Iterable[str] = RELATIONS) -> list[str]:
    """The relations of some trees that are not among those expected, with the commonest first."""
    labels = Counter(label for tree in trees for label in tree.labels or ())
    used = dict.fromkeys(label.partition(":")[0] for label, _ in labels.most_common())
    return [relation for relation in used if relation not in {*expected, "_"}]


def count_grammar(trees: Iterable[Sentence]) -> dict[str, float]:
    """The grammar of some trees, by counting. Kinds that they lack are left out."""
    trees = list(trees)
    if foreign := foreign_relations(trees):
        raise ValueError(
            "The grammar knows the relations of Universal Dependencies, version 2, and these trees"
            f" have others: {', '.join(foreign[:10])}. Use trees in that scheme. To train on these"
            " as they are, do not reorder them: give `l2s-teach parse` the option --reorder none."
        )
    total: Counter[str] = Counter()
    after: Counter[str] = Counter()
    for tree in trees:
        for word, (kind, head) in enumerate(zip(kinds_of(tree), tree.heads or ()), 1):
            total[kind] += 1
            after[kind] += word > head
    return {kind: after[kind] / total[kind] for kind in KINDS if total[kind]}


def check_grammar(grammar: Grammar) -> None:
    """Refuse an unknown kind, or a share that is not a number from 0 to 1."""
    for kind, share in grammar.items():
        if kind not in KINDS:
            raise ValueError(f"There is no kind {kind!r}. Choose from: {', '.join(KINDS)}.")
        if isinstance(share, str) or not 0 <= share <= 1:
            raise ValueError(
                f"{kind} needs a number from 0 (before its head) to 1 (after it), not {share!r}."
            )


def describe_grammar(grammar: Grammar, kinds: Sequence[str] = MAIN_KINDS) -> str:
    """In plain words: "objects precede the verb; adjectives follow the noun; …"."""
    check_grammar(grammar)
    clear, unclear = [], []
    for kind in (kind for kind in kinds if kind in grammar):
        dependents, head = KINDS[kind]
        if 0.25 < grammar[kind] < 0.75:
            unclear.append(dependents)
        else:
            clear.append(f"{dependents} {'follow' if grammar[kind] > 0.5 else 'precede'} {head}")
    return "; ".join(clear + ["no clear side for " + ", ".join(unclear)] * bool(unclear))
