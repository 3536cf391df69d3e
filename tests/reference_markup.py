"""What is no prose, found slowly: every rule is tried at every byte of the whole text."""

import re

from reference import is_letter

from wordclf_fast.model.stages import markup as names

FILLER = b"\x1e"
REACH, LONGEST_INLINE, LONGEST_TAG, LONGEST_LINE, LONGEST_OPERAND = 4096, 400, 1024, 160, 32
LONGEST_VARIABLE, NEARBY = 8, 32

BREAK = rb"\n\r\f\x1e"
BLANK = rb"\t-\r\x1c- "
ALNUM = rb"A-Za-z0-9"
CHUNK = re.compile(rb"[^%s]+" % BLANK)
MATH_SYMBOL = rb"\xe2[\x86-\x8b]|\xf0\x9d"
WORD = re.compile(rb"\(?(?!-)(?:(?!%s|\.[a-z])[A-Za-z\x80-\xff'\",.;:!?)-])*" % MATH_SYMBOL)
LOST_GLYPH = re.compile(
    "[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ufffd-\uffff\ue000-\uf8ff\U000f0000-\U0010ffff■□\ufffc]"
    r"|\(cid:|(?:GLYPH|glyph)[<&]|/(?:uni|gid|G)[0-9A-F]{2}"
)


def is_among(name, listed):
    return name[: names.NAME_BYTES].decode() in {n[: names.NAME_BYTES] for n in listed.split()}


def is_word(chunk):
    weight = 2 * len(re.findall(rb"[A-Za-z]", chunk)) + len(re.findall(rb"[\x80-\xff]", chunk))
    return weight >= 4 and bool(WORD.fullmatch(chunk))


def is_sentence(text):
    """Four words in a row, or four letters of a script that may have no spaces."""
    chunks = (chunk for chunk in CHUNK.findall(text) if chunk not in (b"a", b"I"))
    return "wwww" in "".join("w" if is_word(chunk) else "-" for chunk in chunks) or any(
        len(re.findall(rb"[\xe0\xe1\xe3-\xed]", chunk)) >= 4 for chunk in CHUNK.findall(text)
    )


def padding(size):
    """Invisible characters. A soft hyphen comes last only if it must, since it may join lines."""
    spaces = max(count for count in range(size // 3 + 1) if (size - 3 * count) % 2 == 0)
    return ("\xad" * ((size - 3 * spaces) // 2) + "\u200b" * spaces).encode()


class Prose:
    """``data`` is the text as the tokeniser gets it. Each rule returns where to go on, or None."""

    def __init__(self, data):
        self.given, self.out = FILLER + data + FILLER, bytearray(FILLER + data + FILLER)
        self.open_braces, self.in_long_fence, self.row_end, self.prose_line_end = 0, False, 0, 0
        rules = {
            b"`~": self.fence,
            b"`": self.inline_code,
            b"$": self.dollars,
            b"\\": self.backslash,
            b"{}~": self.tex_sign,
            b"<&": self.glyph,
            b"<": self.tag,
            b"&": self.entity,
            b"]": self.link_target,
            b"/": self.url,
            b"/x\xc2": self.unit,
            b"@#": self.mention,
            b"Xx": self.mask,
            b"|": self.cell_border,
            b".-_=*~#+": self.rule,
            b"-*+>#": self.list_mark,
            b"([": self.call,
            b"=<>+\xe2\xf0": self.operator,
            b"-": self.option,
            b"_": self.snake_case,
            b"\xce\xcf": self.greek_variable,
            b"${}": self.code_line_mark,
        }
        at = 1
        while at <= len(data):
            ends = (rule(at) for starts, rule in rules.items() if self.given[at] in starts)
            at = next(filter(None, ends), at + 1)
        self.data = bytes(self.out[1:-1])
        pairs = zip(data, self.data, strict=True)
        self.passed = sum(old != new == FILLER[0] and old & 0xC0 != 0x80 for old, new in pairs)

    def ahead(self, pattern, at, reach=REACH):
        """No match runs past a separator."""
        end = min(at + reach, self.given.index(FILLER, at) + 1)
        return re.compile(pattern, re.DOTALL).match(self.given, at, end)

    def behind(self, pattern, at, reach=LONGEST_LINE):
        """Where the longest match that ends here starts, or None."""
        found = re.compile(rb"(?:%s)\Z" % pattern).search(self.given, max(at - reach, 0), at)
        return found and found.start()

    def starts_line(self, at):
        return self.behind(rb"[%s][ \t]{,16}" % BREAK, at) is not None

    def erase(self, start, end):
        for chunk in re.finditer(rb"[%s]|[^%s]+" % (BLANK, BLANK), self.given[start:end]):
            if not LOST_GLYPH.search(chunk[0].decode(errors="replace")):
                self.out[start + chunk.start() : start + chunk.end()] = FILLER * len(chunk[0])
        return end

    def pass_over(self, start, end):
        """With the ending and the punctuation that would be left standing alone."""
        ending = rb"(?:(?:'?s|-?th)(?![%s\x80-\xff]))?" % ALNUM
        rest = self.ahead(ending + rb"(?: (?=[.,][%s]))?[.,;:)]{,3}" % BLANK, end)
        self.erase(start - (self.given[start - 1] in b"(:"), rest.end())
        return end

    def fence(self, at):
        found = self.ahead(rb"(```+|~~~+)([^`%s]*)(?=[%s])" % (BREAK, BREAK), at, LONGEST_LINE)
        if not found or not self.starts_line(at) or is_sentence(found[2]):
            return None
        is_bare, was_open = not found[2].strip(b" \t"), self.in_long_fence
        self.in_long_fence = False
        if (found[1][0] in b"~" and len(found[1]) > 4) or (is_bare and was_open):
            return self.erase(at, found.end())
        closer = rb"[^%s]*.*?[%s][ \t]{,16}%s+([ \t]*[%s])?" % (BREAK, BREAK, found[1], BREAK)
        closed = self.ahead(closer, at)
        if closed and closed[1]:
            return self.erase(at, closed.start(1))
        self.in_long_fence = not closed
        return self.erase(at, found.end())

    def inline_code(self, at):
        run = self.ahead(rb"`+", at, LONGEST_INLINE)[0]
        found = self.ahead(rb"%s([^`]+)%s(?=[^`])" % (run, run), at, LONGEST_INLINE)
        if (
            not found
            or self.behind(rb"[%s]" % ALNUM, at)
            or self.ahead(rb"(?!s[^%s])[%s]" % (ALNUM, ALNUM), found.end())
            or re.search(rb"[%s]\Z" % BLANK, found[1])
            or not self.is_inline(found[1])
        ):
            return at + len(run)
        return self.pass_over(self.behind(rb":[a-z]{1,16}:", at) or at, found.end())

    @staticmethod
    def is_inline(body):
        return not re.search(rb"\n[ \t\r]*\n", body) and not is_sentence(body)

    def is_display(self, body):
        return not re.search(rb"\n[ \t\r]*\n", body) and (b"\\" in body or not is_sentence(body))

    def dollars(self, at):
        if self.ahead(rb"\$\$", at):
            found = self.ahead(rb"\$\$([^$]+)\$\$", at)
            return self.pass_over(*found.span()) if found and self.is_display(found[1]) else at + 2
        found = self.ahead(rb"\$([^$]+)\$(?=[^0-9])", at, LONGEST_INLINE)
        if not found or self.behind(rb"[%s]" % ALNUM, at) or not self.is_inline(found[1]):
            return None
        is_loose = re.search(rb"\A[%s]|[%s]\Z" % (BLANK, BLANK), found[1])
        if is_loose and not re.search(rb"[\\^_]", found[1]):
            return None
        return self.pass_over(*found.span())

    def backslash(self, at):
        for opener, closer in (rb"\\\(", rb"\\\)"), (rb"\\\[", rb"\\\]"):
            found = self.ahead(rb"%s((?:(?!%s).)*?)%s" % (opener, opener, closer), at)
            if found and self.is_display(found[1]):
                return self.pass_over(*found.span())
        return self.environment(at) or self.command(at) or self.escape(at)

    def environment(self, at):
        found = self.ahead(rb"\\begin(\{([A-Za-z]{1,24})\*?\})", at)
        if not found or not is_among(found[2], names.OPAQUE_ENVIRONMENTS):
            return None
        name = re.escape(found[1])
        found = self.ahead(rb".(?:(?!\\begin%s).)*?\\end%s" % (name, name), at)
        return found and self.pass_over(*found.span())

    def command(self, at):
        found = self.ahead(rb"\\([A-Za-z]{1,24})(?![A-Za-z])\*?(?:\[[^][]{,80}\])?", at)
        if not found:
            return None
        end = found.end()
        if self.given[end] != ord("{"):
            is_known = is_among(found[1], names.BARE_COMMANDS) and not self.is_in_path(at)
            return self.pass_over(at, found.end(1)) if is_known else None
        key = self.ahead(rb"\{[^{}]*\}", end, LONGEST_INLINE)
        if key and is_among(found[1], names.KEYED_COMMANDS) and self.is_inline(key[0]):
            return self.pass_over(at, key.end())
        return self.erase(at, self.open_brace(end))

    def open_brace(self, at):
        self.open_braces += 1
        return self.erase(at, at + 1)

    def tex_sign(self, at):
        if self.ahead(rb"\{\\[A-Za-z]|(?<=\})\{", at):
            return self.open_brace(at)
        if self.ahead(rb"\}", at) and self.open_braces:
            self.open_braces -= 1
            return self.pass_over(at, at + 1)
        return self.ahead(rb"(?<=[A-Za-z.])~[0-9$\\(]", at) and self.erase(at, at + 1)

    def is_in_path(self, at):
        """After a drive or a server, or where the chunk's first backslash parts two names."""
        start = self.behind(rb"[^%s]*" % BLANK, at, LONGEST_OPERAND)
        if self.given[start] == ord("\\"):
            return start < at and self.ahead(rb"\\\\", start)
        return self.ahead(
            rb"[^\\]*(?:(?<=[^%s][A-Z]:)\\|(?<=[%s])\\[A-Z0-9])" % (ALNUM, ALNUM), start
        )

    def escape(self, at):
        if found := self.ahead(rb"\\u([0-9A-Fa-f]{4})", at):
            return self.stand_for(at, found.end(), int(found[1], 16))
        if self.ahead(rb"(?<=[A-Za-z])\\'[A-Za-z]", at):
            self.out[at : at + 2] = "\u02bc".encode()
            return at + 2
        if self.ahead(rb"\\[]\"'_%%&$#*{}`|[]|\\\\[%s]" % BLANK, at):
            return self.pass_over(at, at + 2)
        return self.ahead(rb"\\[nrt]", at) and not self.is_in_path(at) and self.erase(at, at + 2)

    def stand_for(self, start, end, point):
        if not 0 < point < 0x110000 or 0xD800 <= point < 0xE000:
            return None
        char = chr(point)
        follows_letter = self.behind(rb"[%s\x80-\xff;]" % ALNUM, start)
        is_inner = follows_letter and self.ahead(rb"[A-Za-z\x80-\xff&]", end)
        is_in_token = char in "0123456789" or is_letter(char) or LOST_GLYPH.match(char)
        if not (is_in_token or (is_inner and char in "'’\xad")):
            return self.pass_over(start, end)
        pad = padding(end - start - len(char.encode()))
        self.out[start:end] = pad + char.encode() if follows_letter else char.encode() + pad
        return end

    def glyph(self, at):
        """A PDF extractor's GLYPH<55> is neither tag nor entity."""
        return self.behind(rb"GLYPH|glyph", at) and self.ahead(rb"[^%s]+" % BLANK, at, 96).end()

    def entity(self, at):
        if found := self.ahead(rb"&(?:amp;)?(?:#(\d{1,7})|#[xX]([\dA-Fa-f]{1,6})|(\w{2,8}));", at):
            point = int(found[1] or 0) or int(found[2] or b"0", 16)
            if point := point or names.ENTITIES.get((found[3] or b"").decode()):
                return self.stand_for(*found.span(), point)
        return self.ahead(rb"&amp;", at) and self.pass_over(at, at + 5)

    def tag(self, at):
        if found := self.ahead(rb"<!--(?:(?!<!--).)*?-->", at):
            return self.erase(*found.span())
        found = self.ahead(rb"<([/!?]?)([A-Za-z][A-Za-z0-9:-]*)([^<>]*)>", at, LONGEST_TAG)
        attributes = rb"[ /]*\Z|[%s]+[A-Za-z0-9:-]+=|[%s].*=\"" % (BLANK, BLANK)
        if not found or not (re.match(attributes, found[3], re.DOTALL) or found[2] == b"DOCTYPE"):
            return None
        if not found[1] and found[2] in (b"script", b"style", b"pre", b"code"):
            found = self.ahead(rb".(?:(?!<%s).)*?</%s>" % (found[2], found[2]), at) or found
        return self.pass_over(*found.span())

    def link_target(self, at):
        found = self.ahead(rb"\]\([^])%s]+\)" % BLANK, at, LONGEST_INLINE)
        return found and self.pass_over(*found.span())

    def url(self, at):
        """It is left whole for the tokeniser."""
        found = self.ahead(rb"(?<=:)//[^]<>\"`\\|{}%s]*" % BLANK, at, LONGEST_TAG)
        return found and found.end()

    def unit(self, at):
        if self.ahead(rb"(?<=\d)x\d", at):
            start = self.behind(rb"(?<![%s])\d{1,5}(?:x\d{1,5})?" % ALNUM, at)
            rest = self.ahead(rb"(?:x\d{1,5}){1,2}(?![%s])" % ALNUM, at)
            return start and rest and not self.may_be_in_base64(at) and self.erase(at, at + 1)
        if found := self.ahead(rb"\xc2\xb0[CFKNSEW](?![%s\x80-\xff])" % ALNUM, at):
            return self.pass_over(*found.span())
        found = self.ahead(rb"/[a-z]{1,3}(?![%s\x80-\xff/])" % ALNUM, at)
        start = self.behind(rb"(?:(?<=\d)|(?<=\d ))[A-Za-z]{1,3}", at)
        is_rate = found and start and not self.may_be_in_base64(at)
        return is_rate and self.pass_over(start, found.end())

    def mention(self, at):
        found = self.ahead(rb"(?<=[(%s]).[A-Za-z][\w\x80-\xdf]{2,40}(?![\w\x80-\xdf@])" % BLANK, at)
        return found and self.pass_over(*found.span())

    def mask(self, at):
        found = self.ahead(rb"(?<![A-Za-z\x80-\xff])(?:X{2,32}|x{4,32})(?![A-Za-z\x80-\xff])", at)
        return found and not self.may_be_in_base64(at) and self.pass_over(*found.span())

    def may_be_in_base64(self, at):
        chunk = self.given[slice(*self.chunk_around(at))]
        return len(chunk) >= 20 and all(len(re.findall(c, chunk)) > 3 for c in (b"[a-z]", b"[A-Z]"))

    def cell_border(self, at):
        row = self.starts_line(at) and self.ahead(rb"[^%s]+(?=[%s])" % (BREAK, BREAK), at)
        if row and row[0][1:].rstrip(b" \t").endswith(b"|"):
            self.row_end = row.end()
        is_border = at < self.row_end or self.ahead(rb"(?<= )\| ", at)
        return is_border and self.erase(at, at + 1)

    def rule(self, at):
        """A rule or a leader: one sign three times or more."""
        found = self.ahead(rb"(.)(?: ?\1){2,}", at, LONGEST_TAG)
        if not found:
            return None
        is_inner = self.behind(rb"[%s]" % ALNUM, at) and self.ahead(rb"[%s]" % ALNUM, found.end())
        return found.end() if is_inner and found[1] != b"." else self.pass_over(*found.span())

    def list_mark(self, at):
        found = self.ahead(rb"(?:##?|[-*+>])(?= )", at)
        return found and self.starts_line(at) and self.erase(*found.span())

    def code_line(self, at):
        """Pass over the line of a sign of code, if it is short and not mostly words."""
        if at < self.prose_line_end:
            return None
        start = self.behind(rb"[^%s]*" % BREAK, at)
        end = self.ahead(rb"[^%s]*" % BREAK, at, LONGEST_LINE).end()
        chunks = CHUNK.findall(line := self.given[start:end])
        in_words = sum(len(chunk) for chunk in chunks if is_word(chunk))
        most = len(b"".join(chunks)) * (1 / 4 if re.match(rb"[A-Z][a-z]", line) else 3 / 4)
        if len(line) >= LONGEST_LINE or is_sentence(line) or in_words > most:
            self.prose_line_end = end
            return None
        return self.erase(start, end)

    def call(self, at):
        start = self.behind(rb"[\w.]*\w", at, LONGEST_OPERAND)
        if not start or not re.match(rb"[A-Za-z_]", self.given[start:at]):
            return None
        if self.ahead(rb"\(cid:", at) or (
            re.fullmatch(rb"[A-Za-z]{4,}", self.given[start:at])
            and self.ahead(rb"\((?:e?s|e|n|en)\)|\[\d+\]", at)
        ):
            return None
        closer = rb"\)" if self.given[at] in b"(" else rb"\]"
        found = self.ahead(rb".[^%s%s]*%s" % (closer, BREAK, closer), at, 2 * LONGEST_OPERAND)
        if not found or is_sentence(found[0]):
            return None
        if b" " in found[0] and not re.search(rb"[,=]", found[0]):
            return None
        return self.code_line(at) or self.pass_over(start, found.end())

    def operator(self, at):
        spaced = rb"(?<=[ ])[-+*=<>]{1,3} |(?<=[ ][-*/!:])[=>] |(?<=\w)=[\w\"'-]"
        if not self.ahead(spaced + b"|" + MATH_SYMBOL, at):
            return None
        if end := self.code_line(at):
            return end
        start, end = self.chunk_around(at)
        if not self.is_operand(start, end):
            return None
        if self.given[start - 1] in b" " and self.is_operand(
            *(left := self.chunk_around(start - 1))
        ):
            self.erase(*left)
        if self.given[end] in b" " and self.is_operand(*(right := self.chunk_around(end + 1))):
            self.erase(*right)
        return self.erase(start, end)

    def chunk_around(self, at):
        start = self.behind(rb"[^%s]*" % BLANK, at, LONGEST_OPERAND)
        return start, self.ahead(rb"[^%s]*" % BLANK, at, LONGEST_OPERAND).end()

    def is_operand(self, start, end):
        chunk = self.given[start:end]
        return 0 < len(chunk) < LONGEST_OPERAND and not is_word(chunk) and not is_sentence(chunk)

    def option(self, at):
        found = self.ahead(rb"(?<=[ \[])(?:--[a-z][a-z0-9-]{1,30}|-[A-Za-z])(?![\w\x80-\xff-])", at)
        return found and (self.code_line(at) or self.pass_over(*found.span()))

    def snake_case(self, at):
        start = self.behind(rb"[%s]+" % ALNUM, at, LONGEST_OPERAND)
        rest = self.ahead(rb"_\w*[%s](?=[.,;:)]?[%s])" % (ALNUM, BLANK), at, LONGEST_OPERAND)
        if not (start and rest and self.behind(rb"[(*%s]" % BLANK, start) is not None):
            return None
        name = self.given[start : rest.end()]
        return (name.islower() or name.isupper()) and self.pass_over(start, rest.end())

    def greek_variable(self, at):
        """A short name with a Greek letter, among Latin ones."""
        start = self.behind(rb"(?![\x80-\xbf])[%s\x80-\xcf]*" % ALNUM, at, LONGEST_VARIABLE)
        end = self.ahead(rb"[%s\x80-\xcf]*" % ALNUM, at, LONGEST_VARIABLE).end()
        if (
            end - start >= LONGEST_VARIABLE
            or len(re.findall(rb"[A-Za-z]", self.given[start:end])) > 2
        ):
            return None
        first = self.behind(rb"[^\x1e]*", at, NEARBY)
        near = self.given[first : self.ahead(rb"[^\x1e]*", at, NEARBY).end()]
        if len(re.findall(rb"[a-z]", near)) < len(re.findall(rb"[\xce\xcf]", near)):
            return None
        if re.search(rb"(?:[\xce\xcf].){2}[\xce\xcf]", near, re.DOTALL):
            return None
        return self.code_line(at) or self.pass_over(start, end)

    def code_line_mark(self, at):
        """A shell's prompt, or the brace of a block."""
        is_prompt = self.ahead(rb"\$ [a-z./]", at) and self.starts_line(at)
        is_brace = self.ahead(rb"(?<=[%s])[{}];?[%s]" % (BLANK, BREAK), at)
        return (is_prompt or is_brace) and self.code_line(at)
