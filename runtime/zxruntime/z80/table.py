"""Every Z80 instruction, described once, as a bit pattern, a time and lines of Python.

Letters in a pattern are fields, which FIELDS turns into text. Besides the registers and the
names in alu.py, the code may use:

    n, nn, rel      the operand: a byte, a word, or a relative jump's destination
    here, next      the address of this instruction, and of the one after it
    at              the address of the (HL) operand, or of (IX+d) after a prefix
    wz, q           the hidden address latch, and F if the last instruction wrote it or else 0
    v, x, y         temporaries
    m[...]          memory; `sp - 65535` is `sp + 1`, wrapped by Python's negative indexing
    load(...)       a read of data, which the emulator may be watching
    store(...), store_word(address, low, high), port_in(...), port_out(...)
"""

from typing import NamedTuple


class Row(NamedTuple):
    pattern: str
    tstates: int
    code: str = ""
    when: str = ""  # the condition of a jump
    taken: str = ""  # code that only a taken jump runs
    to: str = ""  # where it jumps
    extra: int = 0  # further T-states if it does
    swaps: str = ""  # pairs of register pairs to exchange


_REGISTERS = ("b", "c", "d", "e", "h", "l", None, "a")
_WITH_CARRY = (
    "y = CARRY[f]; x = a {0} v {0} y; y = a ^ v ^ x; a = BYTE[x]; f = SZ[a] + CARRIES[y >> 4]"
)
FIELDS: dict[str, tuple[str | None, ...]] = {
    "r": _REGISTERS,
    "s": _REGISTERS,
    "p": ("bc", "de", "hl", "sp"),
    "u": ("bc", "de"),
    "k": ("c, b", "e, d", "l, h", "f, a"),
    "c": tuple(
        f"{sense}{flag}[f]"
        for flag in ("ZERO", "CARRY", "PARITY", "SIGN")
        for sense in ("not ", "")
    ),
    "b": tuple(str(1 << bit) for bit in range(8)),
    "z": tuple(str(8 * number) for number in range(8)),
    "y": ("RLC", "RRC", "RL", "RR", "SLA", "SRA", "SLL", "SRL"),
    "i": ("0", "0", "1", "2"),
    "w": ("+", "-"),  # which way a block instruction goes
    "o": (
        "f = ADD[a][v]; a = BYTE[a + v]",
        _WITH_CARRY.format("+"),
        "f = SUB[a][v]; a = BYTE[a - v]",
        _WITH_CARRY.format("-") + " + 2",
        "a = a & v; f = SZHP[a]",
        "a = a ^ v; f = SZP[a]",
        "a = a | v; f = SZP[a]",
        "f = CP[a][v]",
    ),
}

_PUSH = "sp = WORD[sp - 2]; store_word(sp, {})"
_CALL = _PUSH.format("next & 255, next >> 8")
_RETURN = "wz = m[sp] + m[sp - 65535] * 256; sp = WORD[sp + 2]"
_LOAD_WORD = "{p} = load(nn) + load(nn + 1 & 65535) * 256; wz = nn + 1"
_STORE_WORD = "store_word(nn, {p} & 255, {p} >> 8); wz = nn + 1"

#: The first row that matches is the one. A field that selects None does not match.
PLAIN = (
    Row("00000000", 4),  # NOP
    Row("00001000", 4, "a, a_ = a_, a; f, f_ = f_, f"),  # EX AF,AF'
    Row("00010000", 8, "b = BYTE[b - 1]", "b", "wz = rel", "rel", 5),  # DJNZ
    Row("00011000", 12, "wz = rel", to="rel"),  # JR
    Row("001cc000", 7, "", "{c}", "wz = rel", "rel", 5),  # JR cc
    Row("00pp0001", 10, "{p} = nn"),  # LD rr,nn
    Row(  # ADD HL,rr
        "00pp1001",
        11,
        "x = hl + {p}; y = hl ^ {p} ^ x; wz = hl + 1; hl = WORD[x]; "
        "f = KEEP_SZP[f] + XY[h] + HALF_AND_CARRY[y >> 12]",
    ),
    Row("000u0010", 7, "store({u}, a); wz = a * 256 + ({u} + 1 & 255)"),  # LD (rr),A
    Row("000u1010", 7, "a = load({u}); wz = {u} + 1"),  # LD A,(rr)
    Row("00100010", 16, "store_word(nn, l, h); wz = nn + 1"),  # LD (nn),HL
    Row("00101010", 16, _LOAD_WORD.format(p="hl")),  # LD HL,(nn)
    Row("00110010", 13, "store(nn, a); wz = a * 256 + (nn + 1 & 255)"),  # LD (nn),A
    Row("00111010", 13, "a = load(nn); wz = nn + 1"),  # LD A,(nn)
    Row("00ppw011", 6, "{p} = WORD[{p} {w} 1]"),  # INC rr, DEC rr
    Row("00rrr100", 4, "f = INC[f][{r}]; {r} = BYTE[{r} + 1]"),
    Row("00rrr101", 4, "f = DEC[f][{r}]; {r} = BYTE[{r} - 1]"),
    Row("00110100", 11, "v = load(at); f = INC[f][v]; store(at, BYTE[v + 1])"),
    Row("00110101", 11, "v = load(at); f = DEC[f][v]; store(at, BYTE[v - 1])"),
    Row("00rrr110", 7, "{r} = n"),  # LD r,n
    Row("00110110", 10, "store(at, n)"),  # LD (HL),n
    Row("000yy111", 4, "a, f = {y}A[f][a]"),  # RLCA, RRCA, RLA, RRA
    Row("00100111", 4, "a, f = DAA[f][a]"),
    Row("00101111", 4, "a = 255 - a; f = f & 197 | XY[a] + 18"),  # CPL
    Row("00110111", 4, "f = KEEP_SZP[f] + XY[q ^ f | a] + 1"),  # SCF
    Row("00111111", 4, "f = KEEP_SZP[f] + XY[q ^ f | a] + (16 if CARRY[f] else 1)"),  # CCF
    Row("01rrrsss", 4, "{r} = {s}"),  # LD r,r
    Row("01rrr110", 7, "{r} = load(at)"),  # LD r,(HL)
    Row("01110sss", 7, "store(at, {s})"),  # LD (HL),r
    Row("01110110", 4, "halted = 1; idle(t, r)"),  # HALT
    Row("10ooosss", 4, "v = {s}; {o}"),  # ADD A,r ... CP r
    Row("10ooo110", 7, "v = load(at); {o}"),
    Row("11ooo110", 7, "v = n; {o}"),
    Row("11ccc000", 5, "", "{c}", _RETURN, "wz", 6),  # RET cc
    Row("11001001", 10, _RETURN, to="wz"),  # RET
    Row("11kk0001", 10, "{k} = m[sp], m[sp - 65535]; sp = WORD[sp + 2]"),  # POP
    Row("11kk0101", 11, _PUSH.format("{k}")),
    Row("11011001", 4, swaps="bc bc_, de de_, hl hl_"),  # EXX
    Row("11101011", 4, swaps="de hl"),  # EX DE,HL
    Row("11101001", 4, to="hl"),  # JP (HL)
    Row("11111001", 6, "sp = hl"),  # LD SP,HL
    Row("11ccc010", 10, "wz = nn", "{c}", to="nn"),  # JP cc
    Row("11000011", 10, "wz = nn", to="nn"),  # JP
    Row("11ccc100", 10, "wz = nn", "{c}", _CALL, "nn", 7),  # CALL cc
    Row("11001101", 17, "wz = nn; " + _CALL, to="nn"),  # CALL
    Row("11zzz111", 11, "wz = {z}; " + _CALL, to="{z}"),  # RST
    Row("11010011", 11, "port_out(a * 256 + n, a, t); wz = a * 256 + (n + 1 & 255)"),
    Row("11011011", 11, "x = a * 256 + n; a = port_in(x, here, t); wz = x + 1"),
    Row(  # EX (SP),HL
        "11100011", 19, "wz = m[sp] + m[sp - 65535] * 256; store_word(sp, l, h); hl = wz"
    ),
    Row("11110011", 4, "iff1 = 0; iff2 = 0"),  # DI
    Row("11111011", 4, "iff1 = 1; iff2 = 1; shielded_at = t"),  # EI
)

#: A prefix before another prefix does nothing, but no interrupt can come between the two.
LONE_PREFIX = Row("", 4, "shielded_at = t")

_TEST_MEMORY = "f = BIT[f][load(at) & {b}] + XY[wz >> 8 & 255]"
AFTER_CB = (
    Row("00yyysss", 8, "{s}, f = {y}[f][{s}]"),  # rotations and shifts
    Row("00yyy110", 15, "v, f = {y}[f][load(at)]; store(at, v)"),
    Row("01bbbsss", 8, "f = BIT[f][{s} & {b}] + XY[{s}]"),
    Row("01bbb110", 12, _TEST_MEMORY),
    Row("10bbbsss", 8, "{s} = {s} & ~{b}"),  # RES
    Row("10bbb110", 15, "v = load(at) & ~{b}; store(at, v)"),
    Row("11bbbsss", 8, "{s} = {s} | {b}"),  # SET
    Row("11bbb110", 15, "v = load(at) | {b}; store(at, v)"),
)

_WIDE = (
    "x = hl {0} {{p}} {0} CARRY[f]; y = hl ^ {{p}} ^ x; wz = hl + 1; hl = WORD[x]; "
    "f = (SXY[h] if hl else 64) + CARRIES[y >> 12]"
)
_INTERRUPT_FLAGS = "f = CARRY[f] + SZ[a] + iff2 * 4"
_DIGIT_FLAGS = "f = CARRY[f] + SZP[a]; wz = hl + 1"
_MOVE = (
    "v = load(hl); store(de, v); hl = WORD[hl {w} 1]; de = WORD[de {w} 1]; bc = WORD[bc - 1]; "
    "f = (f & 193) + BLOCK_XY[a + v] + (4 if bc else 0)"
)
#: All but the last pass of LDIR or LDDR, as far as that can be done in one copy.
_MOVE_MANY = (
    "x = copy_ahead(hl, de, bc - 1, {w}1, t, here); hl = hl {w} x; de = de {w} x; bc = bc - x; "
    "t = t + 21 * x; r = r + 2 * x; wz = here + 1 if x else wz; "
)
_COMPARE = (
    "bc = WORD[bc - 1]; f = compare_flags(f, a, load(hl), bc); hl = WORD[hl {w} 1]; wz = wz {w} 1"
)
_INPUT = (
    "v = port_in(bc, here, t); wz = bc {w} 1; store(hl, v); hl = WORD[hl {w} 1]; "
    "b = BYTE[b - 1]; f = transfer_flags(b, v, BYTE[c {w} 1])"
)
_OUTPUT = (
    "v = load(hl); b = BYTE[b - 1]; port_out(bc, v, t); wz = bc {w} 1; hl = WORD[hl {w} 1]; "
    "f = transfer_flags(b, v, l)"
)
_REPEAT = "wz = here + 1; f = f & 215 | here >> 8 & 40"
_REPEAT_TRANSFER = _REPEAT + "; f = repeated_transfer_flags(f, b)"

AFTER_ED = (
    Row("01rrr000", 12, "wz = bc + 1; {r} = port_in(bc, here, t); f = CARRY[f] + SZP[{r}]"),
    Row("01110000", 12, "wz = bc + 1; v = port_in(bc, here, t); f = CARRY[f] + SZP[v]"),
    Row("01rrr001", 12, "wz = bc + 1; port_out(bc, {r}, t)"),
    Row("01110001", 12, "wz = bc + 1; port_out(bc, 0, t)"),
    Row("01pp0010", 15, _WIDE.format("-") + " + 2"),  # SBC HL,rr
    Row("01pp1010", 15, _WIDE.format("+")),  # ADC HL,rr
    Row("01pp0011", 20, _STORE_WORD),
    Row("01pp1011", 20, _LOAD_WORD),
    Row("01...100", 8, "f = SUB[0][a]; a = BYTE[-a]"),  # NEG
    Row("01...101", 14, "iff1 = iff2; " + _RETURN, to="wz"),  # RETN, RETI
    Row("01.ii110", 8, "im = {i}"),
    Row("01000111", 9, "i = a"),
    Row("01001111", 9, "r = a; r_top = a & 128"),
    Row("01010111", 9, "a = i; " + _INTERRUPT_FLAGS),
    Row("01011111", 9, "a = r & 127 | r_top; " + _INTERRUPT_FLAGS),
    Row(  # RRD
        "01100111",
        18,
        "v = load(hl); store(hl, a << 4 & 240 | v >> 4); a = a & 240 | v & 15; " + _DIGIT_FLAGS,
    ),
    Row(  # RLD
        "01101111",
        18,
        "v = load(hl); store(hl, v << 4 & 240 | a & 15); a = a & 240 | v >> 4; " + _DIGIT_FLAGS,
    ),
    Row("1010w000", 16, _MOVE),  # LDI, LDD
    Row("1010w001", 16, _COMPARE),  # CPI, CPD
    Row("1010w010", 16, _INPUT),  # INI, IND
    Row("1010w011", 16, _OUTPUT),  # OUTI, OUTD
    Row("1011w000", 16, _MOVE_MANY + _MOVE, "bc", _REPEAT, "here", 5),
    Row("1011w001", 16, _COMPARE, "bc and not ZERO[f]", _REPEAT, "here", 5),
    Row("1011w010", 16, _INPUT, "b", _REPEAT_TRANSFER, "here", 5),
    Row("1011w011", 16, _OUTPUT, "b", _REPEAT_TRANSFER, "here", 5),
    Row("........", 8),  # the rest do nothing
)
