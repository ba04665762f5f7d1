"""Writes a program as source code, in which each function can be told by its line and its counts.

The function with id N is all on line N, and its loop runs a little over 1000 * N times. So the
largest count of a record, divided by 1000, says whose it is, whatever name it has. That number is
the record's *mark*. A function that makes an indirect call makes it as many times as its mark.
With an argument, the program adds 100 to every mark, which tells a second run from the first.
"""

from program import Kind, Linkage

COUNTS_PER_MARK = 1000
SECOND_RUN = 100

# Leaves room for the counts that are a little lower or higher than the loop's.
_SLACK = 100


def count_of(mark):
    return COUNTS_PER_MARK * mark + _SLACK


def mark_of(counts):
    return max(counts, default=0) // COUNTS_PER_MARK


def function_of(mark):
    return mark % SECOND_RUN


def _in_namespace(namespace, text):
    return f"namespace {namespace} {{ {text} }}" if namespace else text


def _reference(function):
    name = f"{function.namespace}::{function.name}" if function.namespace else function.name
    return f"{name}<{function.type_namespace}::Item>" if function.kind == Kind.TEMPLATE else name


def _call(function, count):
    if function.kind == Kind.VIRTUAL:
        return f"object{function.id}.{function.name}::run({count});"
    return f"{_reference(function)}({count});"


def _pointer(caller):
    """The declarator of the variable through which a function makes its indirect call."""
    if caller.calls_virtually:
        return f"struct Base* volatile pointer{caller.id}"
    return f"void (*volatile pointer{caller.id})(int)"


def _defined_in(program, file):
    return [
        f
        for f in program.functions.values()
        if f.file == file or (f.kind == Kind.INLINE and program.is_cxx(file))
    ]


def _direct_calls(program, entry):
    callees = [f for f in _defined_in(program, entry.file) if f is not entry]
    # Only an inline function's own file gives it work, so that its count stays its own.
    calls = [
        _call(f, f"base + {COUNTS_PER_MARK * f.id}" if f.file == entry.file else "0")
        for f in callees
    ]
    if entry.file == 0:
        others = [program.entry(file) for file in range(1, len(program.files))]
        calls += [_call(f, f"base + {COUNTS_PER_MARK * f.id}") for f in others]
    return calls


def _body(program, function):
    statements = ["for (int i = 0; i < n; i++) sink = i;"]
    statements += [f"if (sink == -{i + 1}) sink = {i};" for i in range(function.branches)]
    if function.callee:
        pointer = f"pointer{function.id}"
        call = f"{pointer}->run(0);" if function.calls_virtually else f"{pointer}(0);"
        statements.append(f"for (int i = 0; i < n / {COUNTS_PER_MARK} && {pointer}; i++) {call}")
    if function.kind == Kind.ENTRY:
        statements += _direct_calls(program, function)
    return " ".join(statements)


def _entry_head(program, entry, file):
    return ('extern "C" ' if program.is_cxx(file) else "") + f"void {entry.name}(int n)"


def _definition(program, function):
    body = _body(program, function)
    if function.name == "main":
        return (
            "int main(int argc, char** argv) { "
            f"base = {_SLACK} + (argc - 1) * {SECOND_RUN * COUNTS_PER_MARK}; "
            f"int n = base + {COUNTS_PER_MARK * function.id}; {body} return 0; }}"
        )
    attribute = "" if function.inlinable else "__attribute__((noinline)) "
    if function.kind == Kind.ENTRY:
        head = _entry_head(program, function, function.file).replace("void", attribute + "void")
        return f"{head} {{ {body} }}"

    if function.kind == Kind.VIRTUAL:
        text = f"struct {function.name} : Base {{ {attribute}void run(int n) {{ {body} }} }};"
    else:
        prefix = {Kind.INLINE: "inline ", Kind.TEMPLATE: "template <class T> "}.get(function.kind)
        static = "static " if function.linkage == Linkage.STATIC else ""
        parameters = "int n"
        if function.kind == Kind.PLAIN and function.type_namespace:
            parameters += f", ::{function.type_namespace}::Item* = 0"
        text = f"{prefix or ''}{static}{attribute}void {function.name}({parameters}) {{ {body} }}"
    if function.linkage == Linkage.ANONYMOUS:
        text = f"namespace {{ {text} }}"
    text = _in_namespace(function.namespace, text)
    if function.kind == Kind.VIRTUAL:
        text += f" static {_reference(function)} object{function.id};"
    return text


def _declarations(program, file):
    functions = program.functions.values()
    lines = ["volatile int sink, base;" if file == 0 else "extern volatile int sink, base;"]
    if program.is_cxx(file):
        lines.append("struct Base { virtual void run(int) = 0; };")
        namespaces = sorted({f.type_namespace for f in functions} - {""})
        lines += [_in_namespace(namespace, "struct Item;") for namespace in namespaces]
    lines += [f"extern {_pointer(f)};" for f in functions if f.callee]
    if file == 0:
        others = [program.entry(other) for other in range(1, len(program.files))]
        lines += [_entry_head(program, entry, file) + ";" for entry in others]
    return lines


def _pointers(program, file):
    """Each is set in the file of its callee, which may be local. It is null if that is gone."""
    for caller in (f for f in program.functions.values() if f.callee):
        callee = program.functions.get(caller.callee)
        if callee is None and file == 0:
            yield f"{_pointer(caller)} = 0;"
        elif callee is not None and callee.file == file:
            target = f"object{callee.id}" if caller.calls_virtually else _reference(callee)
            yield f"{_pointer(caller)} = &{target};"


def source_of(program, file):
    lines = _declarations(program, file)
    for function in sorted(_defined_in(program, file), key=lambda f: f.kind == Kind.ENTRY):
        lines += [f"#line {function.id}", _definition(program, function)]
    return "\n".join([*lines, *_pointers(program, file), ""])
