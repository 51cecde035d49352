"""Quicker bookkeeping of arrays in the library's machine code. No result depends on this file.

Every array counts its users, and is freed when it has none. numba locks that count at each change,
in case two threads share it. Our calls never share one, and the locks would take up to a third of
their time. So here are numba's two counting functions without the lock, in the language of LLVM.
"""

from typing import Any

from llvmlite.binding import parse_assembly
from numba.core.compiler import Compiler

COUNT = """
declare void @NRT_MemInfo_call_dtor(i8*)
define void @NRT_{name}(i8* %array) alwaysinline {{
    %constant = icmp eq i8* %array, null
    br i1 %constant, label %done, label %count
count:
    %users = bitcast i8* %array to i64*
    %old = load i64, i64* %users
    %new = add i64 %old, {change}
    store i64 %new, i64* %users
    %unused = icmp eq i64 %new, 0
    br i1 %unused, label %free, label %done
free:
    call void @NRT_MemInfo_call_dtor(i8* %array)
    br label %done
done:
    ret void
}}
"""


class WithoutLocks(Compiler):
    """numba's compiler, which now finds our two functions before its own."""

    def __init__(self, typing: Any, target: Any, _: Any, *others: Any) -> None:
        ours, result = map(target.codegen().create_library, ("counting", "kernel"))
        for name, change in (("incref", 1), ("decref", -1)):
            ours.add_llvm_module(parse_assembly(COUNT.format(name=name, change=change)))
        result.add_linking_library(ours)
        result.enable_object_caching()
        super().__init__(typing, target, result, *others)
