"""What random programs are made of. Every program that these rules give is well defined and ends.

Each function has `x` (read-only), `y`, `n` and `a`, and each array that it can reach has at least n elements.
n is at most LARGEST, and EACH loops over i below n.
Expressions have no side effects. A rule is a feature, a weight and a template, in which

    $B $S $E $C   is a block, a statement, a float expression, a condition
    $L $I         a place that holds a double, an index below n
    $A $R $P      an array that may be written, one that may be read, one that outlives the request's function
    $W $Q $U      a statement on the scratch array `work`, a lower and an upper bound for its ranges
    $K $O $F      a constant, an assignment operator, a helper
    $i $j $k $v   a fresh name
    @i @j @v      makes that name an index below n, an index from 1 to n - 2, or a double, for the holes after it
    @l @t @c      starts the body of a loop, of a `try` or of a closure
    @@            goes back to the context of the whole rule

A program uses a random few of the features, so that some stay simple enough for the optimizations of derivatives.
A feature that starts with `?` is a condition on the context, and one that starts with `+` needs C++.
"""

Rule = tuple[str, float, str]

EXPRESSION_LEAVES: list[Rule] = [
    ("", 5, "$L"),
    ("", 6, "$R[$I]"),
    ("", 1, "a"),
    ("", 1.5, "$K"),
    ("?scalar", 5, "{scalar}"),
    ("?interior", 4, "$R[{interior} - 1]"),
    ("?interior", 4, "$R[{interior} + 1]"),
    ("integers", 1, "(0.125 * $I)"),
    ("floats", 2, "(double)narrow"),
    ("floats", 2, "(double)narrows[$I]"),
    ("floats records", 2, "(double)record.narrow"),
]

EXPRESSIONS: list[Rule] = [
    ("", 4, "($E + $E)"),
    ("", 3, "($E - $E)"),
    ("", 7, "($E * $E)"),
    ("", 2, "($K * $E)"),
    ("", 0.5, "(- $E)"),
    ("", 1.5, "($E / (2.5 + cos($E)))"),
    ("", 3, "sin($E)"),
    ("", 2, "tanh($E)"),
    ("libm", 0.5, "exp(cos($E))"),
    ("libm", 0.5, "log(1.5 + sin($E))"),
    ("libm", 0.5, "sqrt(0.25 + fabs($E))"),
    ("libm", 0.5, "atan($E)"),
    ("libm", 0.5, "erf($E)"),
    ("libm", 0.5, "pow(1.5 + sin($E), 1.25 + cos($E))"),
    ("libm", 0.5, "hypot($E, 1.5 + sin($E))"),
    ("libm", 0.5, "atan2($E, 1.5 + sin($E))"),
    ("libm", 0.5, "fma($E, $E, $E)"),
    ("variadics", 1.5, "weighted(2, (double)$E, $R, (double)$E, $R)"),
    ("recursions", 1, "by_turns($R, $I % 5, $E)"),
    ("jumps", 1.5, "interpret($R, $I, $E)"),
    ("jumps", 1, "root_of(1.5 + sin($E))"),
    ("kinks", 2, "($C ? $E : $E)"),
    ("kinks", 1, "fabs($E)"),
    ("kinks", 0.7, "fmax($E, $E)"),
    ("kinks", 0.7, "fmin($E, $E)"),
    ("kinks", 0.4, "floor(3.1 * $E)"),
    ("floats", 1, "(double)(float)$E"),
]

CONDITIONS: list[Rule] = [
    ("", 4, "($E < $E)"),
    ("", 3, "($E > $K)"),
    ("", 2, "($I % 2 == 0)"),
    ("", 1, "($I < $I)"),
    ("equalities", 0.7, "($L == $L)"),
    ("equalities", 0.7, "($L != 0.0)"),
    ("pointers", 0.5, "(p == $A)"),
    ("?nested", 0.7, "($C && $C)"),
    ("?nested", 0.7, "($C || !$C)"),
]

INDICES: list[Rule] = [
    ("?index", 14, "{index}"),
    ("?index", 1.5, "(n - 1 - {index})"),
    ("?index integers", 1.5, "(({index} + 1) % n)"),
    ("?index integers", 1, "({index} / 2)"),
    ("?index integers", 1, "(({index} * 3 + {index}) % n)"),
    ("", 1, "0"),
    ("", 1, "(n - 1)"),
    ("", 0.5, "(n / 2)"),
    ("integers", 1.5, "(count % n)"),
    ("integers records", 1, "(record.count % n)"),
]

PLACES: list[Rule] = [
    ("", 3, "s0"),
    ("", 2, "s1"),
    ("", 2, "s2"),
    ("", 0.4, "sum"),
    ("", 7, "$A[$I]"),
    ("matrices", 4, "matrix[$I * n + $I]"),
    ("matrices heap", 3, "rows[$I][$I]"),
    ("globals", 2, "shared"),
    ("records", 1, "pair.first"),
    ("records", 1, "pair.second"),
    ("records", 1, "record.value"),
    ("records", 1, "record.more[$I % 2]"),
    ("records", 1, "pairs[$I].first"),
    ("records", 1, "pairs[$I].second"),
    ("records pointers", 2, "chosen->value"),
    ("bulky", 2, "bulk.items[$I % 5]"),
    ("accessors", 2, "(*element($A, $I))"),
    ("threads globals", 2, "per_thread"),
    ("+queues", 2, "queue[$I]"),
    ("+variants", 1, "std::get<0>(bundle)"),
    ("+variants", 1, "std::get<2>(bundle)[$I % 3]"),
    ("pointers", 2, "(*cell)"),
]

ARRAYS: list[Rule] = [
    ("", 4, "y"),
    ("", 3, "t"),
    ("", 2, "u"),
    ("heap", 3, "block"),
    ("heap", 1, "zeroed"),
    ("globals", 3, "table"),
    ("globals pointers", 2, "cursor"),
    ("pointers", 4, "p"),
    ("pointers", 2, "q"),
    ("pointers records", 2, "record.link"),
    ("pointers records", 1, "chosen->link"),
    ("matrices", 1, "(matrix + $I * n)"),
    ("addresses", 2, "((double *)(size_t)$A)"),
    ("addresses", 3, "((double *)(tagged & ~(size_t)1))"),
    ("addresses", 3, "((double *)(arena + 16) + $I % 2 * n)"),
    ("addresses", 3, "(based + 1)"),
    ("addresses heap", 2, "sized->items"),
    ("allocators", 2, "stacked"),
    ("allocators", 2, "aligned"),
    ("allocators", 2, "made"),
    ("allocators", 2, "remade"),
    ("allocators matrices", 2, "grid[$I % 2]"),
    ("accessors", 2, "either($I % 2, $A, y)"),
    ("accessors globals", 2, "workspace()"),
    ("+ownership", 3, "counted->data()"),
    ("+ownership", 3, "nested[$I % 2].data()"),
    ("+containers", 4, "values.data()"),
    ("+containers", 2, "owned.get()"),
]

READABLE_ARRAYS: list[Rule] = [
    ("", 5, "x"),
    ("", 6, "$A"),
    ("?top", 1, "data"),
    ("globals", 0.5, "weights"),
    ("pointers", 2, "view"),
]

LASTING_ARRAYS: list[Rule] = [("?top", 4, "$A"), ("", 1, "table")]

OPERATORS: list[Rule] = [("", 4, "="), ("", 4, "+="), ("", 1, "-="), ("", 1, "*=")]

LOWER_BOUNDS: list[Rule] = [("", 8, "0"), ("", 2, "1"), ("", 0.5, "n / 2"), ("?index", 1.5, "{index}")]

UPPER_BOUNDS: list[Rule] = [
    ("", 8, "n"),
    ("", 2, "n - 1"),
    ("", 0.5, "n / 2"),
    ("?index", 1, "{index}"),
    ("?index", 1, "{index} + 1"),
]

# A trip that reads only what it has written may be fused; these come close to that from either side.
SCRATCH_STATEMENTS: list[Rule] = [
    ("", 8, "for (int $i = $Q; $i < $U; $i++) work[$i] = x[$i] * $E;"),
    ("", 2, "for (int $i = $U - 1; $i >= $Q; $i--) work[$i] = x[$i] * $E;"),
    ("", 1, "for (int $i = $Q; $i < $U; $i++) work[n - 1 - $i] = x[$i] * $E;"),
    ("", 1, "for (int $i = $Q; $i < $U; $i += 2) work[$i] = x[$i] * $E;"),
    ("", 1, "for (int $i = $Q; $i < $U; $i++) { @iif ($C) break; work[$i] = x[$i] * a; }"),
    ("", 1, "for (int $i = $Q + 1; $i < $U; $i++) work[$i] = sin(work[$i - 1]) + x[$i];"),
    ("", 1, "memset(work, 0, ($U) * sizeof(double));"),
    ("", 1, "memcpy(work, x, ($U) * sizeof(double));"),
    ("", 2, "work[$I] = x[$I] * $E;"),
    ("", 2, "for (int $i = $Q; $i < $U; $i++) work[$i] += x[$i] * $E;"),
    ("", 4, "for (int $i = $Q; $i < $U; $i++) sum += sin(work[$i] + $E);"),
    ("", 1, "for (int $i = $Q; $i < $U; $i++) sum += sin(work[n - 1 - $i]);"),
    ("", 2, "sum += sin(work[$I]);"),
    ("", 1.5, "if ($C) { $W }"),
    ("", 1, "if ($C) { $W } else { $W }"),
    ("", 1, "if ($U > $Q) { $W }"),
    ("", 1, "for (int $i = $Q; $i < $U; $i++) { @i$W $W }"),
]

TRIPS = (
    "for (int $i = 0; $i < n; $i++) { @ifor (int $j = $Q; $j < $U; $j++) work[$j] = x[$j] * x[$i]; $W "
    "for (int $j = $Q; $j < $U; $j++) sum += sin(work[$j]); }"
)
SCRATCH_LOOPS: list[Rule] = [
    ("", 2, "{ double work[LARGEST] = {0}; " + TRIPS + " }"),
    ("", 2, "{ double *work = (double *)calloc(n, sizeof(double)); " + TRIPS + " free(work); }"),
    ("", 1, "{ double work[LARGEST] = {0}; $W " + TRIPS + " @@$W }"),
    ("", 1, "{ double work[LARGEST] = {0}; for (int $k = 0; $k < 2; $k++) { $W " + TRIPS + " } }"),
]

SIMPLE_STATEMENTS: list[Rule] = [
    ("", 14, "$L $O $E;"),
    ("", 3, "sum += $E;"),
    ("", 0.7, "$L = $K;"),
    ("", 0.7, "$L = $L;"),
    ("", 0.5, "{ double *$k = &$L, *$j = &$L, $v = *$k; *$k = *$j; *$j = $v; }"),
    ("integers", 1, "count = (count * 3 + $I + 1) % 97;"),
    ("integers kinks", 1, "count = (int)(10.3 + 9.1 * sin($E));"),
    ("integers records", 0.5, "record.count = $I;"),
    ("floats", 1.5, "narrow = (float)$E;"),
    ("floats", 1.5, "narrows[$I] = (float)$E;"),
    ("floats records", 1.5, "record.narrow = (float)$E;"),
    ("copies", 1, "memmove($A, $R, (1 + $I) * sizeof(double));"),
    ("copies", 0.7, "memmove($A + 1, $R, $I * sizeof(double));"),
    ("copies", 0.7, "memmove($A, $R + 1, $I * sizeof(double));"),
    ("copies", 0.7, "memcpy(t, x, n * sizeof(double));"),
    ("copies", 0.7, "memset($A, 0, $I * sizeof(double));"),
    (
        "copies",
        0.5,
        "{ char $k[sizeof(double)]; double $v = $E; memcpy($k, &$v, sizeof $v); memcpy(&$L, $k, sizeof $v); }",
    ),
    ("copies records", 0.7, "memmove(pairs + 1, pairs, $I * sizeof *pairs);"),
    ("copies records", 0.5, "memmove($A, pairs, n * sizeof(double));"),
    ("records", 1, "pairs[$I] = pair;"),
    ("records", 1, "pair = pairs[$I];"),
    ("records", 0.7, "other = record;"),
    ("records", 0.7, "{ struct Record $v = record; record = other; other = $v; }"),
    ("records pointers", 1, "chosen = $C ? &record : &other;"),
    ("records pointers", 0.7, "record = *chosen;"),
    ("records pointers", 0.7, "chosen->link = $P;"),
    ("records pointers", 0.5, "{ union Slot $v; $v.link = $A; $v.value = $v.link[$I] * $E; $L $O $v.value; }"),
    ("pointers", 1, "p = $A;"),
    ("pointers", 1, "q = $C ? $A : $A;"),
    ("pointers", 1.5, "{ double *$v = p; p = q; q = $v; }"),
    ("pointers", 1, "view = $C ? $R : $R;"),
    ("pointers", 1, "cell = &$L;"),
    ("pointers", 0.5, "{ double *$v[2] = {$A, $A}; $v[$I % 2][$I] $O $E; }"),
    ("pointers globals", 1, "cursor = $P;"),
    ("matrices heap", 0.7, "{ double **$k = rows + $I, *$v = *$k; *$k = rows[0]; rows[0] = $v; }"),
    (
        "lists",
        2,
        "{ struct Link *$v = (struct Link *)malloc(sizeof *$v); $v->value = $E; $v->next = list; list = $v; }",
    ),
    ("lists", 0.7, "if (list) { struct Link *$v = list; $L $O $v->value; list = $v->next; free($v); }"),
    ("lists", 1, "for (struct Link *$k = list; $k; $k = $k->next) $k->value = sin($k->value * $E);"),
    ("lists", 1.5, "grown = (double *)realloc(grown, ++length * sizeof(double)); grown[length - 1] = $E;"),
    ("lists", 1, "if (length) $L $O grown[$I % length] * grown[length - 1];"),
    ("?loop exits", 2, "if ($C) break;"),
    ("?loop exits", 2, "if ($C) continue;"),
    ("?returns exits", 0.7, "if ($C && $C) { sum += $E; goto leave; }"),
    ("?returns exits", 0.3, "if (n > LARGEST) abort();"),
    ("?helper", 4, "{ double $v = $F($R, $A, n, $E); $L $O $v; }"),
    ("?helper", 1, "$F($R, $A, 1 + $I, $E);"),
    ("?helper", 1, "if (n > 1) { double $v = $F($R + 1, $A + 1, n - 1, $E); $L $O $v; }"),
    ("?helper indirect", 3, "{ Helper *$k = $C ? $F : $F; double $v = $k($R, $A, n, $E); $L $O $v; }"),
    (
        "?helper indirect",
        2,
        "{ static Helper *const $k[] = {$F, $F}; double $v = $k[$I % 2]($R, $A, n, $E); sum += $v; }",
    ),
    ("?helper records", 2, "pair = by_value(pair, $R, $A, n, $E);"),
    ("?helper records", 2, "{ struct Record $v = by_reference(&other, $R, $A, n, $E); record = $v; }"),
    ("?recursive", 4, "if (n > 1) { double $v = {self}($R, $A, n / 2, $E); $L $O $v; }"),
    ("?recursive", 2, "if (n > 1) { double $v = {self}(x + 1, y + 1, n / 2, $E); sum += $v * $E; }"),
    ("addresses", 1.5, "tagged = (size_t)$A | $I % 2;"),
    (
        "addresses",
        1,
        "{ double *$v = $A; *(double *)((char *)$A + ((size_t)&$v[$I] - (size_t)$v)) $O $E; }",
    ),
    ("addresses", 0.7, "{ double *$v = $A, *$k; memcpy(&$k, &$v, sizeof $k); $k[$I] $O $E; }"),
    (
        "bytes",
        1.5,
        "{ char *$v = (char *)&$L, *$k = (char *)&$L; "
        "for (size_t $i = 0; $i < sizeof(double); $i++) $v[$i] = $k[$i]; }",
    ),
    ("sorts", 1.5, "qsort($A, 1 + $I, sizeof(double), ascending);"),
    ("sorts records", 1, "qsort(pairs, n, sizeof *pairs, ascending);"),
    ("bulky", 1.5, "bulk = turned(bulk, $E);"),
    ("bulky", 1, "{ struct Bulk $v = turned(turned(bulk, $E), $E); $L $O $v.items[$v.turns % 5]; }"),
    ("bulky", 1.5, "{ double $v = $E; int $i = $I; tight[$i].value = $v; tight[$i].flags ^= 1; }"),
    ("bulky", 1, "tight[$I] = tight[$I];"),
    ("bulky", 1, "{ int $i = $I; double $v = tight[$i].value; if (tight[$i].flags) $L $O $v; }"),
    ("recursions", 2, "{ double $v = $E; tree = planted(tree, $v, 5); }"),
    ("recursions", 1, "{ double $v = folded(tree, $E); $L $O $v; }"),
    ("jumps", 1.5, "unrolled($A, $R, 1 + $I, $E);"),
    ("accessors", 1, "{ double *$k; find($A, $I, &$k); *$k $O $E; }"),
    ("accessors pointers", 1, "find($A, $I, &cell);"),
    (
        "indirect accessors",
        2,
        "{ struct Callback $k = {$C ? scale_by : leave_in, &$L}; double $v = call_twice(&$k, $E); $L $O $v; }",
    ),
    ("+queues", 1.5, "{ double $v = $E; queue.push_front($v); queue.pop_back(); }"),
    ("+queues", 1, "{ double $v = $E; chain.push_back($v); if (chain.size() > 5) chain.pop_front(); }"),
    ("+queues", 0.7, "chain.reverse();"),
    ("+queues", 0.7, "chain.sort();"),
    ("+queues", 1, "{ double $v = $E; hashed[$I] += $v; }"),
    (
        "+queues",
        1,
        "{ double $v = $E; ranked.push($v); if (ranked.size() > 3) { sum += ranked.top(); ranked.pop(); } }",
    ),
    ("+variants", 1.5, "if ($C) maybe = double($E); else maybe.reset();"),
    ("+variants", 1, "{ double $v = maybe.value_or($E); $L $O $v; }"),
    (
        "+variants",
        1.5,
        "if ($C) one_of.emplace<1>($E); else if ($C) one_of.emplace<0>($I); else one_of.emplace<2>($A);",
    ),
    ("+variants", 1.5, "{ double $v = std::visit(AsNumber(), one_of); $L $O $v; }"),
    ("+variants", 1, "{ auto [$v, $i, $k] = bundle; bundle = {$k[0] * $E, $i + 1, {$k[1], $k[2], $v}}; }"),
    ("+classes", 1.5, "{ Right &$k = both; double $v = ($k.*($C ? &Right::mix : &Right::peek))($E); $L $O $v; }"),
    ("+classes", 1, "{ Root *$k = &both; dynamic_cast<Left *>($k)->left $O $E; }"),
    (
        "+ownership",
        1,
        "if (retired.size() < 4) { retired.push_back(counted); "
        "counted = std::make_shared<std::vector<double>>(*counted); }",
    ),
    ("+ownership", 1, "nested[0].swap(nested[1]);"),
    ("+ownership", 1, "{ double $v = $E; nested[$I % 2].assign(n, $v); }"),
    ("+ownership", 1, "std::swap(nested[0], *counted);"),
    ("+containers", 1.5, "growing.push_back($E);"),
    ("+containers", 1, "if (!growing.empty()) { $L $O growing.back() * growing.front(); growing.pop_back(); }"),
    ("+containers", 0.5, "growing.insert(growing.begin(), $E);"),
    ("+containers", 0.5, "growing = values;"),
    ("+containers", 0.7, "{ double $v = $E; keyed[$I] += $v; }"),
    ("+algorithms", 1, "{ double *$v = $A; std::sort($v, $v + n); }"),
    ("+algorithms", 1, "{ double *$v = $A; std::rotate($v, $v + $I, $v + n); }"),
    ("+algorithms", 1, "{ const double *$v = $R; $L $O *std::max_element($v, $v + n); }"),
    ("+algorithms", 1, "{ const double *$v = $R; $L $O std::inner_product($v, $v + n, $R, double($E)); }"),
    ("+algorithms", 1, "std::swap($L, $L);"),
    ("+classes", 1.5, "if ($C) shape.reset(new Wave($E)); else shape.reset(new Store($E));"),
    ("+classes", 3, "{ double $v = shape->apply($E); $L $O $v; }"),
    ("?catching", 2, "if ($C) throw Fault{$E};"),
    ("?catching", 3, "if ($C) throw 1;"),
]

COMPOUND_STATEMENTS: list[Rule] = [
    ("", 10, "for (int $i = 0; $i < n; $i++) {@i@l$B}"),
    ("", 2, "for (int $i = n - 1; $i >= 0; $i--) {@i@l$B}"),
    ("", 2, "for (int $i = 0, $k = $I; $i < $k; $i++) {@i@l$B}"),
    ("", 1, "for (long $i = $I; $i < n; $i += 2) {@i@l$B}"),
    ("", 2, "for (int $k = 0; $k < 3; $k++) {@l$B}"),
    ("", 2, "for (int $i = 0; $i < n; $i++) @i$A[$i] $O $E;"),
    ("", 2, "for (int $i = 0; $i < n; $i++) @isum += $E;"),
    ("counters", 2, "for (int $k = 0; $k < 40 + n; $k++) { int $i = $k % n; @i@l$B}"),
    ("", 2, "{ double $v = $E; @v$B}"),
    (
        "scratch",
        6,
        "for (int $i = 0; $i < n; $i++) { @ifor (int $j = 0; $j < n; $j++) $A[$j] = x[$j] * $E; @lsum += $E; {$B} }",
    ),
    (
        "scratch",
        6,
        "for (int $i = 0; $i < n; $i++) { @ifor (int $j = 1; $j < n - 1; $j++) @jt[$j] = $E; @@@ifor (int $k = 0; "
        "$k < n; $k++) sum += sin(t[$k] * x[$i]); }",
    ),
    (
        "scratch",
        6,
        "for (int $i = 0; $i < n; $i++) { @ifor (int $j = 0, $k = $I; $j <= $k; $j++) t[$j] $O x[$j] * x[$i]; "
        "sum += t[$I] * $E; }",
    ),
    (
        "scratch",
        6,
        "for (int $i = 0; $i < n; $i++) { @ifor (int $j = 0; $j < n; $j++) if ($C) u[$j] = x[$j] * $E; "
        "sum += u[$I] * u[$I]; }",
    ),
    (
        "scratch",
        6,
        "for (int $i = 0; $i < n; $i++) { @ifor (int $j = 0; $j < n; $j++) t[$j] = x[$j] * x[$i]; "
        "for (int $j = 1; $j < n; $j++) t[$j] $O sin(t[$j - 1]); sum += t[$I] * $E; }",
    ),
    (
        "scratch",
        4,
        "for (int $i = 0; $i < n; $i++) { @imemset(t, 0, $I * sizeof(double)); t[$I] += x[$i] * $E; "
        "sum += sin(t[$I]); }",
    ),
    (
        "",
        3,
        "for (int $i = 0; $i < n; $i++) { @idouble $v = $E; @vfor (int $k = 0; $k < n; $k++) $v += $R[$k] * $E; "
        "sum += $E; }",
    ),
    (
        "",
        2,
        "for (int $i = 0; $i < n; $i++) { @ifor (int $k = 0; $k < n; $k++) t[$k] = $R[$k] * $E; sum += t[$I] * $E; }",
    ),
    ("counters", 2, "for (unsigned $i = n; $i-- > 0;) {@i@l$B}"),
    (
        "counters",
        2,
        "for (unsigned char $k = 250; $k != (unsigned char)(250 + n); $k++) { int $i = (unsigned char)($k + 6); "
        "@i@l$B}",
    ),
    ("counters", 2, "for (size_t $i = 1; $i < (size_t)n; $i *= 2) {@i@l$B}"),
    ("counters", 2, "for (int $i = 0, $k = n - 1; $i < $k; $i++, $k--) {@i@l$B $A[$k] $O $E; }"),
    ("counters", 3, "for (double *$k = $A, *$j = $k + n; $k != $j; $k++) { double $v = *$k; @v*$k $O $E; }"),
    (
        "counters",
        2,
        "{ int $i = 0; for (int $k = 0; $k < n; $k++) @iif ($R[$k] > $E) { $A[$i] $O $R[$k] * $E; $i++; } }",
    ),
    ("kernels", 3, "for (int $i = 0; $i < n; $i++) for (int $k = 0; $k < $i; $k++) @i$A[$i] -= $R[$k] * sin($E);"),
    (
        "kernels",
        2,
        "for (int $i = 0; $i < n; $i++) for (int $k = 0; $i + $k < n; $k++) @i$A[$i + $k] $O $R[$k] * cos($E);",
    ),
    (
        "kernels",
        2,
        "for (int $i = 0; $i < n; $i++) for (int $k = $i + 1; $k < n; $k++) @isum += sin($R[$i] - $R[$k]) * $E;",
    ),
    (
        "kernels",
        3,
        "for (int $i = 0; $i < n; $i++) { @ifor (int $k = $I; $k <= $i; $k++) u[$k] = $E; {@l$B} sum += u[$I] * $E; }",
    ),
    ("kernels", 3, "for (int $i = 0; $i < n; $i++) { @iif ($C) t[$I] = $E; t[0] = $E; sum += t[$I] * t[0]; }"),
    ("kernels", 2, "{ double $k = 0; for (int $i = 0; $i < n; $i++) { @i{$B} $k += $E; } @@$L $O sin($k); }"),
    (
        "kernels",
        3,
        "for (int $k = 0; $k < 4; $k++) { for (int $j = 1; $j < n - 1; $j++) @jt[$j] = $E; @@for (int $i = 0; "
        "$i < n; $i++) @i$A[$i] $O t[$i]; }",
    ),
    (
        "kernels matrices",
        4,
        "for (int $i = 0; $i < n; $i++) for (int $j = 0; $j <= $i; $j++) { @idouble $v = matrix[$i * n + $j]; "
        "for (int $k = 0; $k < $j; $k++) $v -= matrix[$i * n + $k] * matrix[$j * n + $k]; "
        "@vmatrix[$i * n + $j] = tanh($v + $E); }",
    ),
    ("stencils", 5, "for (int $j = 1; $j < n - 1; $j++) {@j@l$B}"),
    ("stencils", 5, "for (int $j = 1; $j < n - 1; $j++) @j$A[$j] $O $E;"),
    ("branches", 5, "if ($C) {$B}"),
    ("branches", 5, "if ($C) {$B} else {$B}"),
    ("branches", 1.5, "switch ($I % 4) { case 0: {$B} case 1: {$B} break; case 2: break; default: {$B} }"),
    ("exits", 2, "for (int $k = 0; $k < 6 && $C; $k++) {@l$B}"),
    ("exits", 1.5, "{ int $k = 0; do {@l$B@@} while (++$k < 5 && $C); }"),
    ("exits", 1, "{ for (int $i = 0; $i < n; $i++) for (int $k = 0; $k < 2; $k++) {@i@l$B if ($C) goto $j; } $j:; }"),
    ("exits", 1, "{ int $k = 0; if ($C) goto $j; $i: {$B} $j: {$B} if (++$k < 4 && $C) goto $i; }"),
    ("heap", 1, "{ double $k[n]; for (int $j = 0; $j < n; $j++) $k[$j] = $R[$j] * $E; {$B} $L $O $k[$I] * $k[$I]; }"),
    ("heap", 1, "{ double *$k = (double *)calloc(n, sizeof(double)); $k[$I] = $E; {$B} $L $O $k[$I] * $E; free($k); }"),
    (
        "+closures",
        3,
        "{ auto $k = [&](double $v) {@c@v$B return double($E); }; @@double $j = $k($E); sum += $j; $k($E); }",
    ),
    (
        "+closures",
        2,
        "{ std::function<double(double)> $k = [&, $j = double($E)](double $v) {@c@v$B return double($j * $E); "
        "}; @@double $i = $k($E); sum += $i; }",
    ),
    ("+classes", 2, "{ OnExit $k{$L, $E}; {$B} }"),
    ("+exceptions", 4, "try {@t$B@@} catch (int) {$B} catch (const Fault &$k) { $L $O $k.value; }"),
]

# A local is declared if its name occurs. Each has its declaration, what adds its last contents to `sum`, and what frees
# it.
LOCALS: dict[str, tuple[str, str, str]] = {
    "y": ("", "EACH sum += y[i] / (4 + i);", ""),
    "s0": ("double s0 = x[0];", "sum += 0.7 * s0;", ""),
    "s1": ("double s1 = a;", "sum += sin(s1);", ""),
    "s2": ("double s2 = 0.3;", "sum -= 0.4 * s2;", ""),
    "count": ("int count = 1;", "", ""),
    "narrow": ("float narrow = (float)a;", "sum += (double)narrow;", ""),
    "narrows": ("float narrows[LARGEST] = {0};", "EACH sum += (double)narrows[i] / (1 + i);", ""),
    "t": ("double t[LARGEST] = {0};", "EACH sum += t[i] / (2 + i);", ""),
    "u": ("double u[LARGEST]; EACH u[i] = 0.9 * x[i];", "EACH sum += sin(u[i] + i);", ""),
    "matrix": (
        "double matrix[LARGEST * LARGEST]; for (int i = 0; i < n * n; i++) matrix[i] = x[i % n] / (1 + i / n);",
        "for (int i = 0; i < n * n; i++) sum += matrix[i] / (3 + i);",
        "",
    ),
    "block": (
        "double *block = (double *)malloc(n * sizeof(double)); EACH block[i] = y[i];",
        "EACH sum += block[i] / (3 + i);",
        "free(block);",
    ),
    "zeroed": ("double *zeroed = (double *)calloc(n, sizeof(double));", "EACH sum += zeroed[i];", "free(zeroed);"),
    "rows": (
        "double **rows = (double **)malloc(n * sizeof *rows); "
        "EACH { rows[i] = (double *)calloc(n, sizeof(double)); rows[i][i] = x[i]; }",
        "EACH sum += rows[i][0] * rows[i][i];",
        "EACH free(rows[i]); free(rows);",
    ),
    "p": ("double *p = y;", "sum += p[0];", ""),
    "q": ("double spare[LARGEST] = {0.6}, *q = spare;", "sum += q[n - 1];", ""),
    "view": ("const double *view = x;", "", ""),
    "cell": ("double lone = a, *cell = &lone;", "sum += lone * *cell;", ""),
    "pair": ("struct Pair pair = {a, x[0]};", "sum += pair.first - 0.3 * pair.second;", ""),
    "pairs": ("struct Pair pairs[LARGEST] = {{a, 1.5}};", "EACH sum += pairs[i].first + sin(pairs[i].second);", ""),
    "record": (
        "struct Record record = {a, 2, 0.5f, {x[0], 0.2}, table};",
        "sum += record.value + record.more[0] * record.more[1];",
        "",
    ),
    "other": ("struct Record other = {x[n - 1], 1, 0.25f, {0.4, a}, table};", "sum += sin(other.value);", ""),
    "chosen": ("struct Record held = {a, 0, 0.0f, {a, a}, table}, *chosen = &held;", "sum += chosen->value;", ""),
    "list": (
        "struct Link *list = 0;",
        "for (struct Link *i = list; i; i = i->next) sum = 0.9 * sum + i->value;",
        "while (list) { struct Link *i = list; list = i->next; free(i); }",
    ),
    "length": ("int length = 0;", "", ""),
    "grown": ("double *grown = 0;", "for (int i = 0; i < length; i++) sum += grown[i] / (1 + i);", "free(grown);"),
    "tagged": (
        "double aside[LARGEST] = {a}; size_t tagged = (size_t)aside | 1;",
        "sum += aside[0] + aside[n - 1];",
        "",
    ),
    "arena": (
        "char *arena = (char *)calloc(16 + 2 * n * sizeof(double), 1); *(int *)arena = n;",
        "for (int i = 0; i < 2 * *(int *)arena; i++) sum += ((double *)(arena + 16))[i] / (2 + i);",
        "free(arena);",
    ),
    "based": (
        "double storage[LARGEST + 2] = {0.1, a, a}, *based = storage + 1;",
        "EACH sum += storage[i + 2] / (2 + i);",
        "",
    ),
    "sized": (
        "struct Sized *sized = (struct Sized *)calloc(1, sizeof *sized + n * sizeof(double)); sized->size = n;",
        "for (int i = 0; i < sized->size; i++) sum += sized->items[i] / (1 + i);",
        "free(sized);",
    ),
    "stacked": (
        "double *stacked = (double *)__builtin_alloca(n * sizeof(double)); EACH stacked[i] = x[i] * a;",
        "EACH sum += stacked[i] / (2 + i);",
        "",
    ),
    "aligned": (
        "double *aligned; if (posix_memalign((void **)&aligned, 64, n * sizeof(double))) abort(); EACH aligned[i] = a;",
        "EACH sum += sin(aligned[i] + i);",
        "free(aligned);",
    ),
    "made": ("double *made = copy_of(x, n);", "EACH sum += made[i] / (1 + i);", "free(made);"),
    "remade": ("double *remade = copy_of(y, n);", "EACH sum += sin(remade[i] - i);", "free(remade);"),
    "grid": (
        "double (*grid)[n] = (__typeof__(grid))calloc(2 * n, sizeof(double));",
        "EACH sum += grid[0][i] - sin(grid[1][i]);",
        "free(grid);",
    ),
    "bulk": (
        "struct Bulk bulk = {{a, x[0], 0.4}, 0};",
        "for (int i = 0; i < 5; i++) sum += bulk.items[i] / (1 + i);",
        "",
    ),
    "tight": ("struct Tight tight[LARGEST] = {{1, a}};", "EACH { double v = tight[i].value; sum += v / (1 + i); }", ""),
    "tree": ("struct Tree *tree = 0;", "sum += folded(tree, 0.5);", "felled(tree);"),
    "queue": ("std::deque<double> queue(x, x + n);", "for (double i : queue) sum = 0.9 * sum + i;", ""),
    "chain": ("std::list<double> chain(2, a);", "for (double i : chain) sum = 0.9 * sum + i;", ""),
    "hashed": ("std::unordered_map<int, double> hashed;", "for (auto &i : hashed) sum = 0.9 * sum + i.second;", ""),
    "ranked": ("std::priority_queue<double> ranked;", "for (; !ranked.empty(); ranked.pop()) sum += ranked.top();", ""),
    "maybe": ("std::optional<double> maybe = a;", "if (maybe) sum += *maybe;", ""),
    "one_of": ("std::variant<int, double, const double *> one_of = x;", "", ""),
    "bundle": (
        "std::tuple<double, int, std::array<double, 3>> bundle = {a, 0, {x[0], 0.5, a}};",
        "sum += std::get<0>(bundle) * std::get<2>(bundle)[1];",
        "",
    ),
    "both": ("Both both; both.root = a; both.left = x[0]; both.right = 0.3;", "sum += both.root * both.left;", ""),
    "counted": (
        "auto counted = std::make_shared<std::vector<double>>(x, x + n);",
        "for (double i : *counted) sum = 0.9 * sum + i;",
        "",
    ),
    # Other pointers may still address what `counted` held.
    "retired": ("std::vector<std::shared_ptr<std::vector<double>>> retired;", "", ""),
    "nested": (
        "std::vector<std::vector<double>> nested(2, std::vector<double>(n, a));",
        "EACH sum += nested[0][i] - sin(nested[1][i]);",
        "",
    ),
    "values": ("std::vector<double> values(x, x + n);", "for (double i : values) sum = 0.9 * sum + i;", ""),
    "growing": ("std::vector<double> growing;", "for (double i : growing) sum = 0.9 * sum + i;", ""),
    "owned": ("auto owned = std::make_unique<double[]>(n);", "EACH sum += owned[i] / (1 + i);", ""),
    "keyed": ("std::map<long, double> keyed;", "for (auto &i : keyed) sum = 0.9 * sum + i.second;", ""),
    "shape": ("std::unique_ptr<Shape> shape(new Store(a));", "", ""),
}

# Likewise for the top of the file. A global has its definition, what resets it, and what adds its contents to `sum`.
GLOBALS: dict[str, tuple[str, str, str]] = {
    "std::vector": ("#include <vector>", "", ""),
    "std::map": ("#include <map>", "", ""),
    "std::function": ("#include <functional>", "", ""),
    "std::inner_product": ("#include <numeric>", "", ""),
    "std::(sort|rotate|max_element|swap)": ("#include <algorithm>", "", ""),
    "std::(make_unique|make_shared|unique_ptr)": ("#include <memory>", "", ""),
    "std::deque": ("#include <deque>", "", ""),
    "std::list": ("#include <list>", "", ""),
    "std::unordered_map": ("#include <unordered_map>", "", ""),
    "std::priority_queue": ("#include <queue>", "", ""),
    "std::optional": ("#include <optional>", "", ""),
    "std::variant": ("#include <variant>", "", ""),
    "std::tuple": ("#include <array>\n#include <tuple>", "", ""),
    "Pair": ("struct Pair { double first, second; };", "", ""),
    "Record": ("struct Record { double value; int count; float narrow; double more[2], *link; };", "", ""),
    "Link": ("struct Link { double value; struct Link *next; };", "", ""),
    "Sized": ("struct Sized { int size; double items[]; };", "", ""),
    "Slot": ("union Slot { double value, *link; };", "", ""),
    "Helper": ("typedef double Helper(const double *, double *, int, double);", "", ""),
    "OnExit": ("struct OnExit { double &place, by; ~OnExit() { place = sin(place) * by; } };", "", ""),
    "Shape": (
        "struct Shape { double kept; "
        "Shape(double v) : kept(v) {} virtual ~Shape() {} virtual double apply(double) = 0; };\n"
        "struct Wave : Shape { using Shape::Shape; double apply(double v) { return sin(kept * v); } };\n"
        "struct Store : Shape { using Shape::Shape; double apply(double v) { return kept = tanh(kept) + v; } };",
        "",
        "",
    ),
    "Both": (
        "struct Root { double root; virtual ~Root() {} };\n"
        "struct Left : virtual Root { double left; };\n"
        "struct Right : virtual Root { double right; virtual double mix(double v) = 0; "
        "double peek(double v) { return sin(root + right * v); } };\n"
        "struct Both : Left, Right { double mix(double v) { return right = tanh(left * right + v); } };",
        "",
        "",
    ),
    "Fault": ("struct Fault { double value; };", "", ""),
    "AsNumber": (
        "struct AsNumber { double operator()(int v) { return 0.25 * v; } double operator()(double v) { return v; } "
        "double operator()(const double *v) { return *v; } };",
        "",
        "",
    ),
    "Tight": ("struct __attribute__((packed)) Tight { unsigned char flags : 3; double value; };", "", ""),
    "Bulk": (
        "struct Bulk { double items[5]; int turns; };\n"
        "APART struct Bulk turned(struct Bulk bulk, double by) { double first = bulk.items[0]; "
        "for (int i = 0; i < 4; i++) bulk.items[i] = bulk.items[i + 1]; "
        "bulk.items[4] = sin(first * by); bulk.turns++; return bulk; }",
        "",
        "",
    ),
    "Tree": (
        "struct Tree { double value; struct Tree *sides[2]; };\n"
        "static struct Tree *planted(struct Tree *tree, double v, int depth) { "
        "if (!tree) { tree = (struct Tree *)calloc(1, sizeof *tree); tree->value = v; } "
        "else if (!depth) tree->value = sin(tree->value + v); "
        "else { struct Tree **side = tree->sides + (v < tree->value); *side = planted(*side, v, depth - 1); } "
        "return tree; }\n"
        "static double folded(const struct Tree *tree, double v) { if (!tree) return v; "
        "double first = folded(tree->sides[0], v); return folded(tree->sides[1], sin(first + tree->value)); }\n"
        "static void felled(struct Tree *tree) { if (!tree) return; "
        "felled(tree->sides[0]); felled(tree->sides[1]); free(tree); }",
        "",
        "",
    ),
    "Callback": (
        "struct Callback { double (*call)(void *, double); void *context; };\n"
        "static double scale_by(void *context, double v) { return sin(*(double *)context * v); }\n"
        "static double leave_in(void *context, double v) { double *kept = (double *)context, old = *kept; "
        "*kept = tanh(v); return old; }\n"
        "APART double call_twice(const struct Callback *to, double v) { "
        "return to->call(to->context, to->call(to->context, v)); }",
        "",
        "",
    ),
    "weighted": (
        "#include <stdarg.h>\n"
        "static double weighted(int terms, ...) { va_list rest; va_start(rest, terms); double total = 0; "
        "while (terms--) { double weight = va_arg(rest, double); total += weight * *va_arg(rest, const double *); } "
        "va_end(rest); return total; }",
        "",
        "",
    ),
    "by_turns": (
        "static double by_turns(const double *from, int left, double v);\n"
        "static double answer(const double *from, int left, double v) { "
        "return left ? by_turns(from, left - 1, v) * cos(from[left]) : v; }\n"
        "static double by_turns(const double *from, int left, double v) { "
        "return answer(from, left, sin(v + from[left])); }",
        "",
        "",
    ),
    "interpret": (
        "static double interpret(const double *from, int at, double v) { "
        "static const void *const steps[] = {&&add, &&turn, &&end}; goto *steps[at % 2]; "
        "add: v += from[at]; goto *steps[at ? 1 : 2]; "
        "turn: v = sin(v * from[at]); at /= 2; goto *steps[at % 2]; end: return v; }",
        "",
        "",
    ),
    "root_of": (
        "static double root_of(double v) { double root = v; "
        "while (fabs(root * root - v) > 1e-3) root = 0.5 * (root + v / root); return root; }",
        "",
        "",
    ),
    "unrolled": (
        "static void unrolled(double *to, const double *from, int size, double by) { int rounds = (size + 2) / 3; "
        "switch (size % 3) { case 0: do { *to++ += sin(*from++); case 2: *to++ = *from++ * by; "
        "case 1: *to++ -= tanh(*from++); } while (--rounds); } }",
        "",
        "",
    ),
    "ascending": (
        "static int ascending(const void *left, const void *right) { "
        "return (*(const double *)left > *(const double *)right) - (*(const double *)left < *(const double *)right); }",
        "",
        "",
    ),
    "copy_of": (
        "APART double *copy_of(const double *from, int size) { "
        "return (double *)memcpy(malloc(size * sizeof(double)), from, size * sizeof(double)); }",
        "",
        "",
    ),
    "element": ("APART double *element(double *array, int at) { return array + at; }", "", ""),
    "either": ("APART double *either(int which, double *one, double *two) { return which ? one : two; }", "", ""),
    "find": ("APART void find(double *array, int at, double **found) { *found = array + at; }", "", ""),
    "workspace": (
        "APART double *workspace(void) { static double kept[LARGEST]; return kept; }",
        "memset(workspace(), 0, LARGEST * sizeof(double));",
        "for (int i = 0; i < LARGEST; i++) sum += workspace()[i];",
    ),
    "per_thread": ("static __thread double per_thread;", "per_thread = 0.4;", "sum += per_thread;"),
    "weights": ("static const double weights[LARGEST] = {0.5, -0.25, 1.5, 0.75};", "", ""),
    "shared": ("static double shared;", "shared = 0.2;", "sum += shared;"),
    "table": (
        "static double table[LARGEST];",
        "for (int i = 0; i < LARGEST; i++) table[i] = 0.1 * (i % 20);",
        "for (int i = 0; i < LARGEST; i++) sum += table[i];",
    ),
    "cursor": ("static double *cursor;", "cursor = table;", ""),
}
