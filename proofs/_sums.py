"""Laws of finite sums. Several statements use these lemmas."""

from certify.symbolic import Claim, Proof, Term, equal, every, lemma, total, when

from ._index import scaled


@lemma("Two sums may be exchanged", "")
def exchanged(p: Proof) -> Claim:
    (rows, columns), (f,) = p.integers("m n"), p.sequences("f")
    p.given("The outer range", rows >= 0)

    def column(last: Term, k: Term) -> Term:
        return total(1, last, lambda i: f(i, k))

    def agree(last: Term) -> Claim:
        by_rows = total(1, last, lambda i: total(1, columns, lambda k: f(i, k)))
        return equal(by_rows, total(1, columns, lambda k: column(last, k)))

    p.summed("No row", every(1, columns, lambda k: equal(column(0, k), 0)))
    with p.induct("Row by row", every(0, rows, agree)) as i:
        grown = every(1, columns, lambda k: equal(column(i + 1, k), column(i, k) + f(i + 1, k)))
        p.summed("Each column gains one term", grown)
    return agree(rows)


@lemma("A sum with one term that is not 0", "")
def picked(p: Proof) -> Claim:
    (size, chosen), (value,) = p.integers("n y"), p.sequences("v")
    p.given("It lies in the range", chosen >= 1, chosen <= size)

    def upto(last: Term) -> Term:
        return total(1, last, lambda k: when(equal(chosen, k), value(k), 0))

    sums = every(0, size, lambda n: equal(upto(n), when(chosen <= n, value(chosen), 0)))
    with p.induct("Term by term", sums):
        pass
    return equal(upto(size), value(chosen))


@lemma("A sum over rounds splits by the action that is played", "")
def by_action(p: Proof) -> Claim:
    (rounds, actions), (y,), (g,) = (
        p.integers("T n"),
        p.sequences("y", whole=True),
        p.sequences("g"),
    )
    p.given("The actions", rounds >= 0, every(1, rounds, lambda t: [y(t) >= 1, y(t) <= actions]))

    def share(t: Term, k: Term) -> Term:
        return when(equal(y(t), k), g(t, k), 0)

    once = every(1, rounds, lambda t: equal(total(1, actions, lambda k: share(t, k)), g(t, y(t))))
    with p.each("Each round counts once", once) as t:
        p.use(picked, {"y": y(t), "v": lambda k: g(t, k)})
    p.summed("Add up", once)
    p.use(exchanged, {"m": rounds, "f": share})
    split = total(1, actions, lambda k: total(1, rounds, lambda t: share(t, k)))
    return equal(split, total(1, rounds, lambda t: g(t, y(t))))


@lemma("Weights that are not negative keep an order", "")
def weighted(p: Proof) -> Claim:
    (size,), (w, a, b) = p.integers("n"), p.sequences("w a b")
    p.given("The weights and the order", every(1, size, lambda k: [w(k) >= 0, a(k) <= b(k)]))
    ordered = every(1, size, lambda k: w(k) * a(k) <= w(k) * b(k))
    with p.each("Term by term", ordered) as k:
        p.use(scaled, w(k), a(k), b(k))
    return p.summed("Add up", ordered)


@lemma("Two weighted sums may be exchanged", "")
def bilinear(p: Proof) -> Claim:
    (rows, columns), (x, y, f) = p.integers("m n"), p.sequences("x y f")
    p.given("The outer range", rows >= 0)

    def row(i: Term) -> Term:
        return x(i) * total(1, columns, lambda k: y(k) * f(i, k))

    def column(k: Term) -> Term:
        return y(k) * total(1, rows, lambda i: x(i) * f(i, k))

    def entry(i: Term, k: Term) -> Term:
        return x(i) * y(k) * f(i, k)

    p.summed(
        "Rows", every(1, rows, lambda i: equal(row(i), total(1, columns, lambda k: entry(i, k))))
    )
    p.summed(
        "Columns",
        every(1, columns, lambda k: equal(column(k), total(1, rows, lambda i: entry(i, k)))),
    )
    p.use(exchanged, {"f": entry})
    return equal(total(1, rows, row), total(1, columns, column))
