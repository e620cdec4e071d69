"""What a function's body mentions. These are hints of what to try, and never a verdict."""

import dis
import inspect
import re
from dataclasses import dataclass, field
from types import CodeType
from typing import Any


@dataclass
class Body:
    """Of a function or a class, with the helpers in its own file that it calls."""

    namespace: dict[str, Any] = field(default_factory=dict)
    globals_read: list[str] = field(default_factory=list)
    attributes: list[str] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)
    constants: list[Any] = field(default_factory=list)

    @classmethod
    def of(cls, thing: Any) -> "Body":
        body = cls()
        for member in vars(thing).values() if inspect.isclass(thing) else [thing]:
            if inspect.isfunction(function := inspect.unwrap(member)):
                body.namespace = function.__globals__
                body.constants += function.__defaults__ or ()
                body._read(function.__code__)
        return body

    def _read(self, code: CodeType) -> None:
        self.variables += [code.co_name, *code.co_varnames]
        for instruction in dis.get_instructions(code):
            operand = instruction.argval
            if isinstance(operand, CodeType):
                self._read(operand)
            elif instruction.opname == "LOAD_CONST":
                self.constants += operand if isinstance(operand, tuple) else [operand]
            elif instruction.opname == "LOAD_SMALL_INT":
                self.constants.append(operand)
            elif instruction.opname in ("LOAD_ATTR", "LOAD_METHOD"):
                self.attributes.append(operand)
            elif instruction.opname == "LOAD_GLOBAL" and operand not in self.globals_read:
                self.globals_read.append(operand)
                value = self.namespace.get(operand)
                if inspect.isfunction(value) and value.__globals__ is self.namespace:
                    self._read(value.__code__)

    def mentions(self, pattern: str) -> bool:
        names = " ".join([*self.globals_read, *self.attributes, *self.variables])
        return bool(re.search(pattern, names, re.IGNORECASE))

    def literals(self, kind: type) -> list[Any]:
        return list(dict.fromkeys(value for value in self.constants if type(value) is kind))
