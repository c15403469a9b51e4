"""What the words in a column's name usually mean. It is only evidence: `targets` and `bookkeeping` weigh it."""

import re
from functools import cached_property

Words = frozenset[str]

_UNIT = re.compile(r"[(（\[][^)）\]]*[)）\]]")
_WORD = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-zà-ÿ]+|[一-鿿]+|#")
_SERIAL = re.compile(r"[-+]?\d+(?:[.,]\d+)?")
LONGEST_LABEL = 4  # words; a longer name is a question or a sentence, in which a word such as "class" means little


def _words(text: str) -> Words:
    return frozenset(text.split())


# Words that say outright that this is to be predicted.
LABELS = _words(
    "class classe clase klasse classification label target outcome response diagnosis species digit 类别 類別 分类 "
    "标签 標籤 种类 品种 目标 因变量 类标"
)
# What happened to a case, or was decided about it.
EVENTS = _words(
    "survived survival churn churned exited attrition left default defaulted fraud fraudulent spam purchase "
    "purchased bought buy accepted approved approval admit admitted admission hired passed success failure died "
    "death dead deceased mortality event relapse recurrence disease cancer malignant diabetes stroke chd result "
    "status decision choice cens censored risk loan cancelled canceled cancellation sick creditability subscribed "
    "converted clicked winner win output play prediction sentiment satisfied satisfaction bankrupt potability 结果 "
    "违约 流失 存活 生存 患病 诊断 合格 录取 购买 欺诈 窃漏电 好坏"
)
# Sorts of things, which are usually the classes.
GROUPS = _words(
    "group groupe grupo gruppe type category variety cultivar treatment genotype phenotype subtype cluster quality "
    "类型 组别 分组 等级 级别"
)
# And those that are as often just one more trait.
KINDS = _words("condition tissue strain grade segment origin kind code factor product produit level 产地 处理 质量")
# Amounts that people set out to predict.
AMOUNTS = _words(
    "price sale revenue profit salary wage charge expense yield strength mpg medv demand quality 价格 房价 售价 "
    "销量 销售额 产量 收益 利润 工资"
)
WORTHS = _words("value cost output cnt emission expectancy 价值 费用")
MARKS = _words("score rating count performance 得分 成绩")  # of which a table often has several
# Traits that describe a case, and are seldom predicted.
TRAITS = _words(
    "sex gender genre sexe age race ethnicity marital married education occupation job country city state province "
    "region continent county district location site color colour month day weekday season quarter name firm company "
    "file filename "
    "性别 年龄 民族 学历 职业 地区 省份 城市 月份 季度"
)
ASKING = _words("is was did 是否")  # the start of a yes-or-no name

IDENTIFIERS = _words(
    "id uid uuid idx index key no nr # row rowname rownames obs observation serial unnamed name barcode accession "
    "编号 序号 学号 編號 序號 姓名 名称 代码 编码 工号 卡号 账号"
)
NUMBERINGS = _words("number num code name")  # which identify only after one of the next
SUBJECTS = _words(
    "sample subject patient participant respondent individual person animal mouse donor specimen well case record "
    "row customer employee student account ticket phone zip postal serial 样品 样本 患者 病人 受试者 个体 井"
)
# How the data were collected.
DESIGN = _words(
    "rep replicate repeat batch run order injection qc judge juge rang panelist assessor rater session block plate "
    "fold split year date timestamp 重复 平行 平行样 批次 年份 日期"
)
# Columns that survey platforms add, as their words run together.
SURVEY_RECORDS = _words(
    "startdate enddate status ipaddress progress duration finished recordeddate responseid recipientlastname "
    "recipientfirstname recipientemail externalreference locationlatitude locationlongitude distributionchannel "
    "userlanguage responsetype submitdate lastpage startlanguage seed respondentid collectorid 提交答卷时间 "
    "所用时间 来源 来源详情 来自ip 总分"
)


class Name:
    """A column's name as words: "SalePrices ($)" has "sale" and "price"."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def words(self) -> list[str]:
        return [word.lower() for word in _WORD.findall(_UNIT.sub(" ", self.text))]

    @property
    def joined(self) -> str:
        return "".join(self.words)

    @property
    def family(self) -> str | None:
        """What wl1, wl2 ... or 400.5, 401 ... have in common; None for a name without a number."""
        stem, n_numbers = _SERIAL.subn("#", self.text)
        return stem if n_numbers else None

    def is_one_of(self, known: Words) -> bool:
        return _is_in(self.joined, known)

    def ends_in(self, known: Words) -> bool:
        """The last word says what a name is: a "class size" is a size."""
        if not 0 < len(self.words) <= LONGEST_LABEL:
            return False
        last = self.words[-1]
        return _is_in(last, known) or (not last.isascii() and any(last.endswith(word) for word in known))

    def starts_with(self, known: Words) -> bool:
        first = self.words[0] if self.words else ""
        return _is_in(first, known) or (not first.isascii() and any(first.startswith(word) for word in known))

    def holds(self, known: Words) -> bool:
        if len(self.words) > LONGEST_LABEL:
            return False
        is_chinese = not self.joined.isascii()
        return any(_is_in(word, known) for word in self.words) or (
            is_chinese and any(word in self.joined for word in known if not word.isascii())
        )


def _is_in(word: str, known: Words) -> bool:
    return word in known or word.removesuffix("s") in known or word.removesuffix("es") in known


def is_target_name(name: str) -> bool:
    """Whether the name alone says so."""
    return len(name) < 20 and Name(name).is_one_of(LABELS) and not Name(name).family
