"""The system variables that mean something only while the interpreter runs, by name."""

from zxruntime.machine import sysvars


def named(size: int, *names: str) -> dict[str, range]:
    """The addresses of the system variables of these names, which all have this size."""
    starts = {name: getattr(sysvars, name.replace(" ", "_")) for name in names}
    return {name: range(start, start + size) for name, start in starts.items()}


#: They say where the interpreter is, or where its variables are.
PLACES = {
    **named(2, "VARS", "DEST", "NXTLIN", "DATADD", "E LINE", "CH ADD", "PPC", "NEWPPC", "OLDPPC"),
    **named(1, "SUBPPC", "OSPPC"),
}
#: Compiled code keeps these valid for the ROM's routines, but with other values.
WORKING = {
    **named(2, "ERR SP", "WORKSP", "STKBOT", "STKEND", "TVDATA", "T ADDR", "STRLEN"),
    **named(1, "FLAGX"),
}
#: A change to one of these changes how the interpreter goes on.
STEERING = {
    **named(2, "DEFADD", "ERR SP", "NEWPPC", "PPC", "VARS", "PROG", "NXTLIN", "DATADD", "E LINE"),
    **named(2, "CH ADD"),
    **named(1, "NSPPC", "SUBPPC"),
}
