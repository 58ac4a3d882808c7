"""How the English Web Treebank splits text into words, as patterns in RE2's syntax.

The graph's tokenizer and the light runtime's both read these.
"""

BLANK = r"\s\v\x{85}\pZ\x{200B}\x{FEFF}"
_LETTER = r"[\pL\pN\pM]"
_APOSTROPHE = r"['\x{2019}]"
_CLITIC = rf"{_APOSTROPHE}(?i:s|re|ve|ll|d|m)"
_PREFIXES = (
    "e|non|pre|anti|mid|re|post|co|over|pro|multi|ex|sub|semi|cross|neo|socio|counter|intra|inter"
    "|vice|micro|macro|un|de|bi|tri|mis|ultra|pseudo|quasi"
)
_ABBREVIATIONS = (
    "Mr|Mrs|Ms|Dr|Drs|Prof|St|Mt|Ft|Jr|Sr|Gen|Col|Capt|Lt|Sgt|Rev|Gov|Sen|Rep|Reps|Inc|Co|Corp|Ltd"
    "|Bros|Dept|Ave|Blvd|Rd|Jan|Feb|Mar|Apr|Aug|Sep|Sept|Oct|Nov|Dec|Mon|Tue|Tues|Wed|Thur|Thurs"
    r"|Fri|Sat|Vol|Fig|Attn|Ph\.D|vs|v|etc|approx|ext|cf|eg|ie|pp|[A-HJ-Z]"
)
_ENDINGS = "com|org|net|edu|gov|io|uk|docx?|xlsx?|pptx?|pdf|html?|txt|jpe?g|gif|png|zip"

# A text is cut into chunks by the first of these patterns that matches. A pattern that could scan
# far and then fail has a bound on its repeats, so that the time stays linear in the text's length.
_CHUNKS = (
    rf"[{BLANK}]+",
    rf"(?i:(?:https?|ftp)://|www\.|mailto:)[^{BLANK}<>\"]*[\w/=#]",
    r"\w[\w.+-]{0,63}@\w[\w-]*(?:\.\w[\w-]*)*",
    rf"\w[\w.-]{{0,63}}\.(?i:{_ENDINGS})\b",
    r"[:;=]-?[()]|[:;]-?[DP]\b",
    r"(?:[A-Za-z]\.){2,8}|(?:[A-Z]\.){1,8}[A-Z]\b",
    rf"(?:{_ABBREVIATIONS})\.",
    r"(?i:w/o(?:ut)?|b/c|n/a)\b",
    r"(?:1-)?(?:\d{3}-)?\d{3}-\d{4}\b|\d{1,2}/\d{1,2}(?:/\d{2,4})?\b|\d{1,4}-\d{2}-\d{2,4}\b",
    r"\d+(?:[.,:]\d+)+",
    rf"(?:(?i:{_PREFIXES})-)?{_LETTER}+(?:(?:{_APOSTROPHE}|[&_]){_LETTER}+)*",
    rf"{_CLITIC}\b|{_APOSTROPHE}\d\d\b",
    r"[.!?\x{2026}]+|[-=*_~+#]{2,}|<+|>+|\$+|''|``",
    r"(?s:.)(?:[\pM\x{1F3FB}-\x{1F3FF}]|\x{200D}\pS)*",
)
# A chunk that matches one of these is two words, such as "do" and "n't". The group is the first
# word. There may be only nine groups in all, since RE2 refers to them as \1 to \9.
_STEMS = (
    rf"(.+)n{_APOSTROPHE}t",
    rf"(.*\D){_CLITIC}",
    r"(can)not|(gon|wan)na|(got|out)ta",
    r"(do|does|did|ca|wo|is|was|are|were|would|could|should|have|has|had|ai)nt",
    r"(i)(?:m|ve)|(that|what|there)s",
    r"(\d+)(?:[ap]m|[mck]m|k|lbs?|kg|oz|ft|mph|[mg]b|mins?|hrs?|days?|weeks?|months?|years?|yrs?)",
)

CHUNK = "|".join(_CHUNKS)
STEM = f"(?i:{'|'.join(_STEMS)})"
