"""The columns that a person would choose, and why."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from gdviz.data.column import ID_NAME, MAX_CATEGORIES, Column, counts_rows, listed, quoted

_ROWS_JUDGED = 5000
# What is commonly predicted, surest first. Accents are left off, as `_words` takes them off.
_OUTCOMES = (
    "y target label outcome response output dependent ziel cible objetivo alvo цель 目标 标签",
    "class survived churn exited purchased bought admitted admit approved passed default "
    "diagnosis spam fraud attrition result quality mpg medv tip yield klasse classe clase 类别",
    "price saleprice sales revenue profit salary wage wages rent charges fare preis miete umsatz "
    "gehalt prix loyer ventes salaire precio ventas alquiler salario preco vendas prezzo vendite "
    "prijs pris cena fiyat harga цена стоимость продажи выручка зарплата 价格 價格 房价 售价 总价 "
    "销量 销售额 工资 租金 価格 家賃 売上 가격 매출",
    "score grade marks rating cost value count cnt demand strength expectancy kosten cout costo "
    "nota punkte оценка 成绩 分数 点数 점수",
)
_CODE = re.compile(
    r"\b(zip|zipcode|post ?code|postal|pin ?code|plz|postleitzahl|cep|fips|(tele)?phone|isbn|sku"
    r"|code|codigo|индекс)\b|邮编|邮政编码|郵便番号|우편번호"
    r"|^(subject|participant|patient|respondent|family)$"
    r"|^(order|account|invoice|customer|serial|ticket|employee|student|roll) (no|nr|num|number)$"
)
_CIRCUMSTANCE = re.compile(
    r"year|yr|month|week|day|hour|jahr|annee|ano|год|年|年份|lat|latitude|lon|long|lng|longitude"
    r"|sex|gender"
)


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spaced))
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFC", bare).casefold())


@np.errstate(over="ignore")
def why_dull(column: Column, has_header: bool) -> str:
    """What makes it no measurement, or nothing."""
    # The first rows settle it for most columns, which saves going through millions.
    head = column.values[:100]
    head = head[~np.isnan(head)]
    settled = len(head) > 2 and (head != head[0]).any() and not counts_rows(head)
    known = head if settled else column.values[~np.isnan(column.values)]
    if not (known != known[:1]).any():
        return "constant"
    if has_header and not column.aliases:
        return "not named by the header"
    if column.kind == "text":
        return "an id" * (len(column.labels) > max(2, 0.8 * len(known)))
    if column.kind == "date" or column.name.lower() in ("x", "y"):
        return ""
    if _CODE.search(" ".join(_words(column.name))):
        return "a code"
    return "an id" * bool(ID_NAME.fullmatch(column.name) or counts_rows(known))


def is_label(column: Column, has_header: bool) -> bool:
    """Unlike a count such as "day", which runs 1, 2, 3 and still makes an x."""
    reason = why_dull(column, has_header)
    return bool(ID_NAME.fullmatch(column.name) if reason == "an id" else reason)


def liveliest(columns: Sequence[Column], wanted: int, has_header: bool) -> list[Column]:
    """With ids, and then constants, let in only to make up the number."""
    ranks = [{"": 0, "constant": 2}.get(why_dull(c, has_header), 1) for c in columns]
    tolerated = sorted(ranks)[:wanted][-1:]
    return [column for column, rank in zip(columns, ranks, strict=True) if [rank] <= tolerated]


def _has_two_values(column: Column) -> bool:
    judged = column.values[:: len(column.values) // _ROWS_JUDGED + 1]
    return len(judged) > 4 and len(np.unique(judged[~np.isnan(judged)])) == 2


def _is_axis(column: Column, among: Sequence[Column]) -> bool:
    """Beside a z, x and y are only a place or a size."""
    return {column.name.lower(), "x", "y", "z"} <= {"x", "y", "z"} & {c.name.lower() for c in among}


def _claim(column: Column, columns: Sequence[Column]) -> tuple[float, str]:
    """How surely it is the one to predict, and why."""
    words = _words(re.sub(r"[(\[（].*", "", column.name) or column.name)
    is_circumstance = column.kind == "date" or _CIRCUMSTANCE.fullmatch(" ".join(words))
    claims = [(0.0, "it is the last column of measurements")]
    if is_circumstance or column.kind == "text":
        claims = [(-2.0 if column.kind == "text" else -1.0, "it is the last that can be")]
    if is_circumstance or (words == ["y"] and _is_axis(column, columns)):
        return claims[0]
    if column is columns[-1] and (column.kind == "text" or _has_two_values(column)):
        claims.append((3.5, "it is the last column, and has two classes"))
    for tier, outcomes in enumerate(map(str.split, _OUTCOMES)):
        if column.kind == "text" and tier > 1:
            break
        # Chinese, Japanese and Korean names have no spaces to show where a word starts.
        within = any(o in words or (o > "\u3000" and o in column.name) for o in outcomes if o[1:])
        if " ".join(words) in outcomes:
            claims.append(((7, 6, 5, 3)[tier], "of its name"))
        elif within and "per" not in words:
            claims.append(((2.5, 1, 2, 0.5)[tier] + 0.1 * (words[-1] in outcomes), "of its name"))
    return max(claims)


def choose_y(candidates: Sequence[Column], columns: Sequence[Column]) -> tuple[Column, str]:
    chosen = max(reversed(candidates), key=lambda column: _claim(column, columns)[0])
    return chosen, f"y is {quoted(chosen.name)} because {_claim(chosen, columns)[1]}"


@np.errstate(all="ignore")
def _explained(x: Column, y: Column) -> tuple[float, float]:
    """R² on a spread of the rows, and the share of those rows that have both."""
    pair = np.array([c.values[:: len(c.values) // _ROWS_JUDGED + 1] for c in (x, y)])
    both = pair[:, ~np.isnan(pair).any(axis=0)]
    if both.shape[1] < 3:
        return 0, 0
    if x.kind == "text":
        places = both[0].astype(int)
        both[0] = (np.bincount(places, both[1]) / np.bincount(places))[places]
    return float(np.nan_to_num(np.corrcoef(both)[0, 1] ** 2)), both.size / pair.size


def choose_x(candidates: Sequence[Column], y: Column) -> tuple[Column, str]:
    named = [column for column in candidates if column.name.lower() == "x"]
    if named and (y.name.lower() == "y" or not _is_axis(named[0], candidates)):
        return named[0], f"x is {quoted(named[0].name)} because of its name"
    if len(candidates) == 1:
        return candidates[0], f"x is {quoted(candidates[0].name)}, the only one that is left"
    fits = {column: _explained(column, y) for column in candidates}
    has_rival = any(0.2 < r2 <= 0.99 for r2, _ in fits.values())

    @np.errstate(all="ignore")
    def is_copy(column: Column) -> bool:
        ours, theirs, r2 = set(_words(column.name)), set(_words(y.name)), fits[column][0]
        if r2 > 0.8 and (theirs <= ours or ours <= theirs):
            return True
        steps = np.diff(column.values[:100])  # What an experiment sets goes up in even steps.
        was_set = column.kind == "date" or np.allclose(steps, steps[:1])
        return r2 > 0.99 and not was_set and (has_rival or bool(ours & theirs and y.aliases))

    others = [column for column in candidates if not is_copy(column)] or list(candidates)
    chosen = max(others, key=lambda column: round(fits[column][0] * fits[column][1], 9))
    copies = [column.name for column in candidates if column not in others]
    aside = f", apart from {listed(copies, 3)} (nearly a copy of y)" if copies else ""
    return chosen, f"x is {quoted(chosen.name)} because it explains y best{aside}"


def every_x(columns: Sequence[Column], y: Column) -> tuple[list[Column], dict[str, str]]:
    """The columns worth fitting, and by name why each of the others is left out."""
    has_header, left_out = any(column.aliases for column in columns), {}
    for column in columns:
        if not column.suits(target=False):
            many = f"text with over {MAX_CATEGORIES} values"
            left_out[column.name] = many if column.labels[1:] else "constant or empty"
        elif reason := why_dull(column, has_header):
            left_out[column.name] = reason
    rows = ~np.isnan(y.values)
    known = {c: rows & ~np.isnan(c.values) for c in columns if c.name not in left_out}
    kept, total = rows, np.count_nonzero(rows)
    for column in sorted(known, key=lambda column: -np.count_nonzero(known[column])):
        if kept is rows or 2 * np.count_nonzero(kept & known[column]) >= total:
            kept = kept & known[column]
        else:
            gaps = total - np.count_nonzero(known[column])
            left_out[column.name] = f"its {gaps:,} gaps would leave under half of the rows"
    for column in known if not kept.all() else ():
        if column.name not in left_out and not np.diff(column.values[kept]).any():
            left_out[column.name] = "constant in the rows that are kept"
    return [column for column in columns if column.name not in left_out], left_out
