"""The words by which a table shows that its samples are in columns. Each pattern is for a whole `plain` name."""

import re
import unicodedata

_BRACKETED = re.compile(r"[(\[].*?[)\]]")
_PUNCTUATION = re.compile(r"[\W_]+")


def plain(name: str) -> str:
    """In small letters, without brackets and punctuation: "Average Rt(min)" gives "average rt"."""
    bare = _BRACKETED.sub(" ", unicodedata.normalize("NFKC", name).lower())
    return _PUNCTUATION.sub(" ", bare).strip()


_THING = (
    r"(genes?|probes?( ?set)?|transcripts?|proteins?|peptides?|metabolites?|compounds?|lipids?|analytes?|features?|"
    r"peaks?|otus?|asvs?|taxon|taxa|mirnas?|biochemical|基因|代谢物|化合物|蛋白质?)"
)
_AVERAGE = r"(row |average |avg |mean |med |median |precursor |observed |calc |apex )?"

SAMPLES = re.compile(r"(samples?|specimens?|files?)( ?(ids?|names?|no))?|样[品本](名称?|编?号)?")
CLASSES = re.compile(
    r"(sample ?|class ?)?(labels?|class(es)?|groups?|conditions?|phenotypes?|treatments?|diagnosis|genotypes?)|"
    r"类别|類別|组别|分组|标签"
)
DESIGN = re.compile(r"batch( ?id)?|(injection|run) ?order|replicate|time( ?point)?|day|dose|age|sex|gender|批次")

MASS = re.compile(rf"{_AVERAGE}(m ?z( ?med)?|mass|molecular weight|mw|质荷比)")
RETENTION = re.compile(
    rf"{_AVERAGE}(r ?t( ?med)?|ret(ention)? ?(time|index)|ri|保留时间)( (min|s|sec|minutes|seconds))?"
)
AXIS = re.compile(
    r"(.* )?(wave ?(lengths?|numbers?)|raman ?shift|chemical ?shift|wellenlänge|longueur d onde)( .*)?|"
    r"nm|(1 cm|cm 1)|ppm|2 ?theta|2θ|lambda|λ|wl|m ?z|.*(波长|波数|拉曼位移).*"
)
FEATURES = re.compile(rf"(ensembl )?{_THING} ?(ids?|names?|symbols?|名称?)?|id ref|symbol|tracking id|target id")
NAME = re.compile(rf"({_THING} ?)?(names?|symbols?|名称)|{_THING}|row identity|hgnc symbol|external gene name")
KEY = re.compile(
    rf"((row|alignment|entrez|ensembl|{_THING}) ?)*(ids?|no|number|index)|id ref|entrez|x|unnamed 0|编号|序号"
)
LOCUS = re.compile(r"chr|chrom(osome)?|start|end|strand|length")
PEAK_COUNT = re.compile(r"npeaks")
# With MASS, RETENTION, AXIS, KEY and LOCUS: what describes a feature, though it is a number.
PROPERTY = re.compile(
    r"(mz|rt) ?(min|max|range.*)|npeaks|pcgroup|peakidx|ms ?level|isotopes?|adducts?( .*)?|charge|z|ccs|"
    r"(gene |transcript |effective |exon |sequence )?(length|width|start|end|position)|gc( content)?|"
    r"(neutral|exact|monoisotopic) mass|.*peak width|fill|s n( average)?|.*(score|similarity|dot product)|"
    r"row .+|.*(group|network) (id|number)|(kegg|hmdb|pubchem|chebi|cas|comp|chem(ical)?)( ?c?id)?|"
    r"description|annotation|comment|formula"
)
STATISTIC = re.compile(
    r"(.* )?(mean|average|avg|median|sd|stdev|rsd|cv|sum|total)|(mean|average|avg|median|sd|stdev|rsd) .*|"
    r"fold( ?change)?|(log ?2? ?)(fc|fold ?change|cpm)|fc|t ?stat|stat|anova|(adj )?[pq] ?(val(ue)?|adj)|fdr|vip|"
    r"(peak )?(area|height|intensity)|into|intb|maxo|snr?|fwhm|(row )?(max(imum)?|min(imum)?) (area|height|intensity)|"
    r"basemean|lfcse|aveexpr|平均值?|均值|合计|总计"
)
SAMPLE_NAME = re.compile(
    r"(.* )?(sample|subject|patient|control|ctrl|treated|wt|ko|qc|rep|tumou?r|样[品本]) ?\d+( .*)?|"
    r"(gsm|[sed]rr)\d{4,}.*|(tcga|gtex) .+|.* (bam|cel|mzml|mzxml|cdf|raw)"
)
ACCESSION = re.compile(
    r"ens[a-z]*[gtp]\d{6,}.*|fbgn\d+|at\dg\d{5}.*|[nx][mr] \d+.*|.+ at|ilmn \d+|cg\d{8}|(otu|asv) ?\d+"
)
