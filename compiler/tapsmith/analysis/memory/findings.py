"""What running a program, or reading its machine code, has shown of its use of memory."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tapsmith.diagnostics import Diagnostic
from tapsmith.ir.nodes import Origin

#: The subjects of intrusions. A system variable or a routine of the ROM goes by its own name.
LINES, VARIABLES, STATEMENT = "the lines", "the variables", "the rest of the statement"
WORKSPACE, OPERANDS = "the interpreter's workspace", "the interpreter's calculator stack"
STACK, ANY_ADDRESS = "the interpreter's machine stack", "any address"


class Touch(NamedTuple):
    """A use of memory that lies above the system variables and is not the interpreter's."""

    origin: Origin
    addresses: range
    writes: bool


class Intrusion(NamedTuple):
    """A use of something that only the interpreter has."""

    origin: Origin
    subject: str  # what it uses
    deed: str  # a clause for the user, such as "the machine code reads VARS"
    writes: bool = False  # it is known to change its subject
    suits_python: bool = False  # the runtime can serve it too
    escapes_guard: bool = False  # the runtime cannot tell when it happens


@dataclass(frozen=True)
class Hazard(Diagnostic):
    """A diagnostic with what later stages must know of its cause, so that none reads its words."""

    subject: str = ""  # as for an Intrusion, if it is one
    stop_reason: str = ""  # if no guard can see it, why a module has to stop at its statement


@dataclass
class Findings:
    touches: dict[Touch, None] = field(default_factory=dict)  # this and the next are in order
    intrusions: dict[Intrusion, None] = field(default_factory=dict)
    pointers: set[int] = field(default_factory=set)  # constants in code that may be addresses
    statements: set[Origin] = field(default_factory=set)  # those that were seen to use an address
    entries: set[int] = field(default_factory=set)  # where machine code was seen to start
    #: For each statement that called machine code, whether its first call was traced to the end.
    first_calls: dict[Origin, bool] = field(default_factory=dict)
    resumes: dict[Origin, int] = field(default_factory=dict)  # CH ADD after a statement's code
    #: The statements whose code does more with the interpreter than have it evaluate some items.
    meddlers: set[Origin] = field(default_factory=set)
    stack_users: set[Origin] = field(default_factory=set)  # their code looks under its own stack
    interrupts: Origin | None = None  # the USR that leaves interrupts to the program's own code
    enters_editor: bool = False  # some code ends the program by jumping to where that is listed
    #: A USR was seen to slide through empty memory into the stack, or to load another program.
    loses_control: bool = False

    def touch(self, origin: Origin, addresses: range, writes: bool) -> None:
        self.touches[Touch(origin, addresses, writes)] = None

    def intrude(self, intrusion: Intrusion, takes_items: bool = False) -> None:
        if not takes_items:
            self.meddlers.add(intrusion.origin)
        self.intrusions[intrusion] = None
