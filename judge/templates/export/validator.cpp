// An input validator, generated from an input spec. It reads the input from standard input, and exits with 42 if that
// is valid and with 43 if not. The argument --spec-group=NAME adds the constraints of a group.
//
// Every array and repeated block is a scope, and one pass through it is a run of rows. Each variable has a column, with
// an integer for each row of its scope: a decimal is scaled, and a string's value is its length.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace spec {

using Int = __int128;
using Text = std::string_view;
using std::size_t;
using std::vector;

constexpr Int wide(std::uint64_t high, std::uint64_t low) { return Int((unsigned __int128)high << 64 | low); }
constexpr Int ABSENT = wide(1ULL << 63, 0);
constexpr size_t NONE = SIZE_MAX;

[[noreturn]] void reject(const std::string& why) {
    std::fprintf(stderr, "%s\n", why.c_str());
    std::exit(43);
}

// Values

struct Run {
    size_t start = NONE, end = NONE;
};

struct Scope {
    size_t parent, row = 0, start = 0, rows = 0;
    vector<Run> runs;  // By row of the parent.

    Scope(size_t parent) : parent(parent) {}
};

struct Var {
    std::string name;
    size_t scope;
    vector<Int> numbers;
    vector<Text> texts;

    Var(Text name, size_t scope) : name(name), scope(scope) {}
    Int at(size_t row) const { return row < numbers.size() ? numbers[row] : ABSENT; }
};

vector<Scope> scopes;
vector<Var> vars;

template <class T>
void put(vector<T>& column, size_t row, T value, T filler) {
    if (row >= column.size()) column.resize(row + 1, filler);
    column[row] = value;
}

Run run_of(size_t scope) {
    size_t parent_row = scopes[scopes[scope].parent].row;
    return parent_row < scopes[scope].runs.size() ? scopes[scope].runs[parent_row] : Run();
}

void move_to(size_t scope, size_t start, size_t row) { scopes[scope].start = start, scopes[scope].row = row; }

void derive_previous(size_t var, size_t source) {
    for (Run run : scopes[vars[var].scope].runs) {
        Int previous = ABSENT;
        for (size_t row = run.start; row < run.end; row++) {
            put(vars[var].numbers, row, previous, ABSENT);
            if (vars[source].at(row) != ABSENT) previous = vars[source].at(row);
        }
    }
}

void derive_from_text(size_t var, size_t source, const std::function<Int(Text)>& compute) {
    for (size_t row = 0; row < vars[source].numbers.size(); row++) {
        vars[var].numbers.push_back(vars[source].at(row) == ABSENT ? ABSENT : compute(vars[source].texts[row]));
    }
}

// A set of ASCII characters has a bit for each.
bool contains(Int set, unsigned char letter) { return letter < 128 && (set >> letter & 1); }

void derive_occurrences(size_t var, size_t source, Int set) {
    auto is_in_set = [=](char letter) { return contains(set, letter); };
    derive_from_text(var, source, [&](Text text) { return std::count_if(text.begin(), text.end(), is_in_set); });
}

// Equal strings have equal numbers. Those of the spec's own strings are given, and are not negative.
std::map<Text, Int> identities;

void derive_identity(size_t var, size_t source) {
    auto number = [](Text text) { return identities.emplace(text, -1 - Int(identities.size())).first->second; };
    derive_from_text(var, source, number);
}

// Expressions

// Absent: a name has no value in this row. Undefined: an overflow, a division by zero, or no such position.
enum State { Known, Absent, Undefined };

struct Value {
    State state;
    Int number = 0;

    Value(State state) : state(state) {}
    Value(Int number) : state(Known), number(number) {}
    bool is(Int other) const { return state == Known && number == other; }
};

enum Op { Add, Sub, Mul, Div, Rem, Pow, Min, Max, And, Or, Less, AtMost, Equal, Unequal };

Value number(Int value) { return value; }

Value var(size_t var) {
    Int value = vars[var].at(scopes[vars[var].scope].row);
    return value == ABSENT ? Value(Absent) : Value(value);
}

Value position(size_t scope) { return Int(scopes[scope].row - scopes[scope].start + 1); }

// The value at a position in the current run, from 1.
Value lookup(size_t var, Value position) {
    Run run = run_of(vars[var].scope);
    if (position.state != Known) return position;
    if (run.start == NONE) return Absent;
    if (position.number < 1 || position.number > Int(run.end - run.start)) return Undefined;
    Int value = vars[var].at(run.start + size_t(position.number) - 1);
    return value == ABSENT ? Value(Absent) : Value(value);
}

Value product(Int a, Int b) {
    using Unsigned = unsigned __int128;
    Unsigned x = a < 0 ? -Unsigned(a) : a, y = b < 0 ? -Unsigned(b) : b;
    Unsigned most = (Unsigned(1) << 127) - ((a < 0) == (b < 0));
    return (x | y) >> 63 && x != 0 && y > most / x ? Value(Undefined) : Value(Int(Unsigned(a) * Unsigned(b)));
}

Value apply(Op op, Value left, Value right) {
    if (op == And || op == Or) {
        if (left.is(op == Or) || right.is(op == Or)) return Int(op == Or);
        if (left.state == Absent && right.state != Known) return right;
    }
    if (left.state != Known) return left;
    if (right.state != Known) return right;
    Int a = left.number, b = right.number, result;
    switch (op) {
        case Add: return __builtin_add_overflow(a, b, &result) ? Value(Undefined) : Value(result);
        case Sub: return __builtin_sub_overflow(a, b, &result) ? Value(Undefined) : Value(result);
        case Mul: return product(a, b);
        case Div:
            if (b == 0 || (a == ABSENT && b == -1)) return Undefined;
            return a / b - (a % b != 0 && (a < 0) != (b < 0));
        case Rem: return apply(Sub, a, apply(Mul, apply(Div, a, b), b));
        case Pow:
            if (b < 0 || b > UINT32_MAX) return Undefined;
            if (b < 2) return b == 0 ? Int(1) : a;
            return apply(Mul, apply(Pow, product(a, a), b / 2), b % 2 ? a : Int(1));
        case Min: case And: return std::min(a, b);
        case Max: case Or: return std::max(a, b);
        case Less: return Int(a < b);
        case AtMost: return Int(a <= b);
        case Equal: return Int(a == b);
        default: return Int(a != b);
    }
}

Value absolute(Value value) { return value.state == Known && value.number < 0 ? apply(Sub, Int(0), value) : value; }

// The Miller-Rabin test, with bases that make it exact below 2^64.
Value is_prime(Value value) {
    if (value.state != Known) return value;
    if (value.number > Int(UINT64_MAX)) return Undefined;
    if (value.number < 2) return Int(0);
    unsigned __int128 n = value.number;
    for (unsigned base : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
        if (n % base == 0) return Int(n == base);
        int twos = __builtin_ctzll(n - 1);
        unsigned __int128 power = 1;
        for (int bit = 63; bit >= twos; bit--) power = power * power % n * ((n - 1) >> bit & 1 ? base : 1) % n;
        bool passes = power == 1;
        for (int round = 0; round < twos; round++, power = power * power % n) passes |= power == n - 1;
        if (!passes) return Int(0);
    }
    return Int(1);
}

// The sum, minimum or maximum of a term over one run. Each place in the source keeps its last result.
template <class Term>
Value fold(Op op, size_t scope, Term term) {
    static size_t last_row = NONE;
    static Value total = Absent;
    size_t parent_row = scopes[scopes[scope].parent].row, start = scopes[scope].start, own_row = scopes[scope].row;
    Run run = run_of(scope);
    if (parent_row == last_row) return total;
    if (run.start == NONE) return Absent;
    total = op == Add ? Value(Int(0)) : Value(Absent);
    for (size_t row = run.start; row < run.end && total.state != Undefined; row++) {
        move_to(scope, run.start, row);
        Value value = term();
        if (value.state != Absent) total = total.state == Absent ? value : apply(op, total, value);
    }
    move_to(scope, start, own_row);
    last_row = parent_row;
    return total;
}

// Reading

Text input;
size_t offset = 0, rows_left = 0;
bool is_loose = false, is_line_start = true;

bool is_space(int letter) { return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\f'; }
bool is_blank(int letter) { return is_space(letter) || letter == '\n'; }
int peek(size_t ahead = 0) { return offset + ahead < input.size() ? (unsigned char)input[offset + ahead] : EOF; }
bool ends_word(int letter) { return letter == EOF || is_blank(letter); }

[[noreturn]] void expected(const std::string& what) {
    auto line = std::count(input.begin(), input.begin() + offset, '\n') + 1;
    reject("line " + std::to_string(line) + ": expected " + what);
}

Text trimmed(Text text) {
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

Text rest_of_line() {
    Text line = input.substr(offset, input.find('\n', offset) - offset);
    return is_loose ? trimmed(line) : line;
}

bool skip_loose_spaces() {
    size_t start = offset;
    while (is_loose && is_space(peek())) offset++;
    return offset > start;
}

// Whether the next item may start here.
bool separator() {
    bool is_first = is_line_start;
    is_line_start = false;
    if (is_loose) return skip_loose_spaces() || is_first;
    if (is_first || peek() != ' ') return is_first;
    offset++;
    return true;
}

void read_line_end() {
    skip_loose_spaces();
    if (peek() == '\n') offset++;
    else if (peek() != EOF || !is_loose) expected("the end of the line");
    is_line_start = true;
}

bool starts_with(Text text) { return input.substr(offset, text.size()) == text && ends_word(peek(text.size())); }

void read_text(Text text) {
    if (!separator() || !starts_with(text)) expected('"' + std::string(text) + '"');
    offset += text.size();
    is_line_start = text.empty();
}

void store(size_t var, Int value) { put(vars[var].numbers, scopes[vars[var].scope].row, value, ABSENT); }

void start_value(size_t var) {
    if (!separator() || peek() == EOF) expected(vars[var].name);
}

void read_number(size_t var, size_t min_places, size_t places) {
    start_value(var);
    bool is_negative = peek() == '-';
    offset += is_negative;
    Int value = 0;
    auto digits = [&](size_t most) {
        size_t count = 0;
        for (; count < most && '0' <= peek() && peek() <= '9'; count++) value = value * 10 + (input[offset++] - '0');
        return count;
    };
    size_t whole = digits(peek() == '0' ? 1 : 37 - places), given = 0;
    bool has_point = places > 0 && peek() == '.';
    if (has_point) offset++, given = digits(places);
    if (whole == 0 || (has_point && given == 0) || given < min_places || !ends_word(peek()) || (is_negative && !value)) {
        expected((places > 0 ? "a decimal number for " : "an integer for ") + vars[var].name);
    }
    for (; given < places; given++) value *= 10;
    store(var, is_negative ? -value : value);
}

void read_string(size_t var, bool has_spaces) {
    start_value(var);
    size_t length = has_spaces ? rest_of_line().size() : 0;
    while (!has_spaces && !ends_word(peek(length))) length++;
    put(vars[var].texts, scopes[vars[var].scope].row, input.substr(offset, length), Text());
    store(var, length);
    offset += length;
}

// Which line of an `either` comes next.
size_t read_choice(size_t var, const vector<Text>& texts) {
    skip_loose_spaces();
    size_t taken = NONE;
    for (size_t line = 0; line < texts.size(); line++) {
        if (starts_with(texts[line]) && (taken == NONE || texts[line].size() >= texts[taken].size())) taken = line;
    }
    if (taken == NONE) expected("a line of a known kind");
    store(var, taken);
    return taken;
}

// Reads one run, and returns its length.
template <class IsOver, class ReadRow>
size_t read_rows(size_t scope, IsOver is_over, ReadRow read_row) {
    // An earlier array or block of the same scope has made the rows already.
    Run known = run_of(scope);
    size_t start = known.start == NONE ? scopes[scope].rows : known.start, count = 0;
    for (; !is_over(count); count++) {
        if (rows_left-- == 0) expected("fewer repetitions");
        move_to(scope, start, start + count);
        read_row();
    }
    if (known.start == NONE) {
        scopes[scope].rows += count;
        put(scopes[scope].runs, scopes[scopes[scope].parent].row, Run{start, start + count}, Run());
    }
    return count;
}

template <class ReadRow>
void read_counted(size_t scope, Value count, ReadRow read_row) {
    if (count.state != Known || count.number < 0) expected("a count that is not negative");
    read_rows(scope, [&](size_t rows) { return Int(rows) >= count.number; }, read_row);
}

template <class ReadRow>
void read_to_line_end(size_t scope, size_t count, ReadRow read_row) {
    auto is_over = [](size_t) {
        size_t spaces = 0;
        while (is_space(peek(spaces))) spaces++;
        return ends_word(peek(spaces));
    };
    store(count, read_rows(scope, is_over, read_row));
}

template <class ReadRow>
void read_to_file_end(size_t scope, size_t count, ReadRow read_row) {
    store(count, read_rows(scope, [](size_t) { return skip_loose_spaces(), peek() == EOF; }, read_row));
}

bool is_line(Text text) {
    if (!is_loose || rest_of_line() == text) return rest_of_line() == text;
    std::string words;
    for (char letter : rest_of_line()) {
        if (!is_space(letter)) words += letter;
        else if (!words.empty() && words.back() != ' ') words += ' ';
    }
    return words == text;
}

template <class ReadRow>
void read_until(size_t scope, size_t count, Text last, ReadRow read_row) {
    auto is_over = [&](size_t) { return skip_loose_spaces(), peek() == EOF || is_line(last); };
    store(count, read_rows(scope, is_over, read_row));
    if (peek() == EOF) expected("the line \"" + std::string(last) + '"');
    offset += rest_of_line().size();
    read_line_end();
}

// Patterns. One takes the sorted positions where a match may start, and gives those where it can end.

using Positions = vector<size_t>;
using Pattern = std::function<Positions(Positions)>;
using Count = std::function<Value()>;

Text subject;
Int steps_left;
bool has_absent_count;

Positions ends(const Pattern& pattern, Positions starts) {
    steps_left -= starts.size() + 1;
    return steps_left < 0 ? Positions() : pattern(std::move(starts));
}

Pattern fixed(size_t length, std::function<bool(Text)> is_match) {
    return [=](Positions starts) {
        Positions found;
        for (size_t at : starts) {
            if (at + length <= subject.size() && is_match(subject.substr(at, length))) found.push_back(at + length);
        }
        return found;
    };
}

Pattern one_of(Int set) { return fixed(1, [=](Text text) { return contains(set, text[0]); }); }
Pattern literal(Text own) { return fixed(own.size(), [=](Text text) { return text == own; }); }

Pattern sequence(vector<Pattern> parts) {
    return [=](Positions starts) {
        for (const Pattern& part : parts) starts = ends(part, std::move(starts));
        return starts;
    };
}

Pattern choice(vector<Pattern> parts) {
    return [=](Positions starts) {
        std::set<size_t> all;
        for (const Pattern& part : parts) {
            for (size_t end : ends(part, starts)) all.insert(end);
        }
        return Positions(all.begin(), all.end());
    };
}

size_t times(const Count& count) {
    Value value = count ? count() : Int(NONE);
    has_absent_count |= value.state == Absent;
    return std::clamp<Int>(value.number, 0, NONE);
}

Pattern repeat_one_of(Int set, Count least, Count most) {
    return [=](Positions starts) {
        size_t min = times(least), max = times(most), end = 0;
        Positions found;
        for (size_t start : min <= max && min <= subject.size() ? starts : Positions()) {
            end = std::max(end, start);
            while (end < subject.size() && end - start < max && contains(set, subject[end])) end++, steps_left--;
            for (size_t at = std::max(start + min, found.empty() ? 0 : found.back() + 1); at <= end; at++) {
                found.push_back(at);
            }
        }
        return found;
    };
}

Pattern repeat(Pattern inner, Count least, Count most) {
    return [=](Positions front) {
        size_t min = times(least), max = times(most);
        if (min > max) return Positions();
        // After one round for each byte, more rounds can only match nothing.
        for (size_t round = 0; round < min && round <= subject.size() && !front.empty(); round++) {
            front = ends(inner, std::move(front));
        }
        std::set<size_t> reached(front.begin(), front.end());
        for (size_t round = min; round < max && !front.empty(); round++) {
            Positions next = ends(inner, std::move(front));
            front.clear();
            for (size_t end : next) {
                if (reached.insert(end).second) front.push_back(end);
            }
        }
        return Positions(reached.begin(), reached.end());
    };
}

// Constraints

bool compare(Op relation, Value left, Value right) {
    return left.state == Absent || right.state == Absent || apply(relation, left, right).is(1);
}

// A pattern that could match in very many ways rejects the string.
bool matches(size_t text, const Pattern& pattern) {
    if (var(text).state == Absent) return true;
    subject = vars[text].texts[scopes[vars[text].scope].row];
    steps_left = 200 * Int(subject.size()) + 100000, has_absent_count = false;
    Positions found = ends(pattern, {0});
    return has_absent_count || (steps_left >= 0 && !found.empty() && found.back() == subject.size());
}

// `pairs` has the opening and then the closing bracket of each kind. Other letters may stand anywhere.
bool is_balanced(size_t text, Text pairs) {
    if (var(text).state == Absent) return true;
    std::string closers;
    for (char letter : vars[text].texts[scopes[vars[text].scope].row]) {
        size_t at = pairs.find(letter);
        if (at == Text::npos) continue;
        if (at % 2 == 0) closers += pairs[at + 1];
        else if (closers.empty() || closers.back() != letter) return false;
        else closers.pop_back();
    }
    return closers.empty();
}

// The values in those rows of the current run that have them all.
template <size_t N>
vector<std::array<Int, N>> tuples(size_t scope, std::array<size_t, N> columns) {
    vector<std::array<Int, N>> all;
    for (size_t row = run_of(scope).start; row < run_of(scope).end; row++) {
        std::array<Int, N> tuple;
        for (size_t at = 0; at < N; at++) tuple[at] = vars[columns[at]].at(row);
        if (std::count(tuple.begin(), tuple.end(), ABSENT) == 0) all.push_back(tuple);
    }
    return all;
}

template <class T>
bool are_distinct(vector<T> all) {
    std::sort(all.begin(), all.end());
    return std::adjacent_find(all.begin(), all.end()) == all.end();
}

enum Property { Tree, Simple, Connected, Acyclic, Bipartite, Reachable };
using Edges = vector<std::array<Int, 2>>;

bool is_acyclic(size_t size, const Edges& edges) {
    vector<vector<size_t>> targets(size);
    vector<size_t> incoming(size), order;
    for (auto [from, to] : edges) targets[from].push_back(to), incoming[to]++;
    for (size_t vertex = 0; vertex < size; vertex++) {
        if (incoming[vertex] == 0) order.push_back(vertex);
    }
    for (size_t at = 0; at < order.size(); at++) {
        for (size_t to : targets[order[at]]) {
            if (--incoming[to] == 0) order.push_back(to);
        }
    }
    return order.size() == size;
}

std::set<Int> reached_from(Int source, const Edges& edges, bool is_backwards) {
    std::map<Int, vector<Int>> targets;
    for (auto edge : edges) targets[edge[is_backwards]].push_back(edge[!is_backwards]);
    std::set<Int> reached = {source};
    for (vector<Int> unvisited = {source}; !unvisited.empty();) {
        Int from = unvisited.back();
        unvisited.pop_back();
        for (Int to : targets[from]) {
            if (reached.insert(to).second) unvisited.push_back(to);
        }
    }
    return reached;
}

// The terminals are a source and a target. Every vertex takes the place of one that is not given.
bool has_paths(Int count, Int first, const Edges& edges, const vector<Value>& terminals) {
    for (Value terminal : terminals) {
        if (terminal.state != Known) return terminal.state == Absent;
    }
    for (Value terminal : terminals) {
        if (terminal.number < first || terminal.number >= first + count) return false;
    }
    std::set<Int> reached = reached_from(terminals.empty() ? first : terminals[0].number, edges, false);
    if (terminals.size() == 2) return reached.count(terminals[1].number);
    return Int(reached.size()) >= count && (!terminals.empty() || Int(reached_from(first, edges, true).size()) >= count);
}

bool is_graph(Property property, size_t scope, Value vertices, Int first, std::array<size_t, 2> columns,
              const vector<Value>& terminals) {
    if (run_of(scope).start == NONE || vertices.state == Absent) return true;
    if (vertices.state == Undefined || vertices.number > Int(NONE)) return false;
    Edges edges = tuples(scope, columns);
    vector<Int> used;
    for (auto& edge : edges) {
        // Other constraints reject an end that is out of range.
        if (std::min(edge[0], edge[1]) < first || std::max(edge[0], edge[1]) - first >= vertices.number) return true;
        if (property == Simple && edge[0] > edge[1]) std::swap(edge[0], edge[1]);
        used.insert(used.end(), edge.begin(), edge.end());
    }
    if (property == Simple) return are_distinct(edges);
    if (property == Reachable) return has_paths(vertices.number, first, edges, terminals);
    // Only the vertices that have an edge get a number.
    std::sort(used.begin(), used.end());
    used.erase(std::unique(used.begin(), used.end()), used.end());
    for (auto& edge : edges) {
        for (Int& end : edge) end = std::lower_bound(used.begin(), used.end(), end) - used.begin();
    }
    size_t size = used.size(), joined = 0;
    if (property == Acyclic) return is_acyclic(size, edges);
    vector<size_t> parent(2 * size);
    std::iota(parent.begin(), parent.end(), 0);
    auto root = [&](size_t vertex) {
        while (parent[vertex] != vertex) vertex = parent[vertex] = parent[parent[vertex]];
        return vertex;
    };
    auto join = [&](size_t a, size_t b) {
        a = root(a), b = root(b);
        joined += a != b;
        parent[a] = b;
    };
    for (auto [a, b] : edges) {
        if (property != Bipartite) join(a, b);
        else if (join(a, b + size), join(a + size, b), root(a) == root(b)) return false;
    }
    return property == Bipartite || (Int(joined) + 1 >= vertices.number && (property != Tree || joined == edges.size()));
}

// Geometry. Points are ordered from left to right, and then upwards.

enum Figure { Convex, WeaklyConvex, Counterclockwise, Polygon, Noncollinear };
using Point = std::array<Int, 2>;

// 1 if the way through the three points turns left, -1 if it turns right, and 0 if they are on a line.
int turn(const Point& a, const Point& b, const Point& c) {
    Int cross = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    return (cross > 0) - (cross < 0);
}

struct Side {
    Point left, right;
    size_t index;

    int height_of(const Point& point) const { return turn(left, right, point); }
    bool reaches(const Side& line) const { return line.height_of(left) * line.height_of(right) <= 0; }

    // From the bottom to the top of the sweep line.
    bool operator<(const Side& other) const {
        int height = left < other.left ? -height_of(other.left) : other.height_of(left == other.left ? right : left);
        return height != 0 ? height < 0 : index < other.index;
    }
};

// The sweep of Shamos and Hoey. The vertices are distinct, and neighbouring sides do not overlap.
bool has_meeting_sides(const vector<Point>& points) {
    size_t count = points.size();
    auto side = [&](size_t at) {
        auto [left, right] = std::minmax(points[at], points[(at + 1) % count]);
        return Side{left, right, at};
    };
    auto meet = [&](const Side& a, const Side& b) {
        return (a.index + 1) % count != b.index && (b.index + 1) % count != a.index && a.reaches(b) && b.reaches(a);
    };
    vector<size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](size_t a, size_t b) { return points[a] < points[b]; });
    std::set<Side> line;
    auto meets_below = [&](auto above) {
        return above != line.begin() && above != line.end() && meet(*std::prev(above), *above);
    };
    for (size_t at : order) {
        Side sides[] = {side((at + count - 1) % count), side(at)};
        for (const Side& ending : sides) {
            if (ending.right == points[at] && meets_below(line.erase(line.find(ending)))) return true;
        }
        for (const Side& starting : sides) {
            if (starting.left != points[at]) continue;
            auto place = line.insert(starting).first;
            if (meets_below(place) || meets_below(std::next(place))) return true;
        }
    }
    return false;
}

bool has_three_on_a_line(vector<Point> points) {
    std::sort(points.begin(), points.end());
    for (auto from = points.begin(); from != points.end(); from++) {
        vector<Point> later(from + 1, points.end());
        std::sort(later.begin(), later.end(), [&](const Point& a, const Point& b) { return turn(*from, a, b) > 0; });
        for (size_t at = 1; at < later.size(); at++) {
            if (turn(*from, later[at - 1], later[at]) == 0) return true;
        }
    }
    return false;
}

bool is_figure(Figure figure, size_t scope, std::array<size_t, 2> columns) {
    constexpr Int MAX_COORDINATE = 1000000000000000000;
    constexpr size_t MAX_NONCOLLINEAR = 10000;
    if (run_of(scope).start == NONE) return true;
    vector<Point> points = tuples(scope, columns);
    for (auto [x, y] : points) {
        if (std::max({x, -x, y, -y}) > MAX_COORDINATE) reject("a coordinate is past the limit of 10^18");
    }
    size_t count = points.size(), lefts = 0, rights = 0, starts_to_the_right = 0;
    if (count < 3) return figure == Noncollinear;
    if (!are_distinct(points)) return false;
    size_t leftmost = std::min_element(points.begin(), points.end()) - points.begin();
    bool is_counterclockwise = false;
    for (size_t at = 0; at < count; at++) {
        const Point &before = points[(at + count - 1) % count], &vertex = points[at], &after = points[(at + 1) % count];
        int way = turn(before, vertex, after);
        if (way == 0 && (before < vertex) != (vertex < after)) return false;
        lefts += way > 0, rights += way < 0, starts_to_the_right += vertex < std::min(before, after);
        if (at == leftmost) is_counterclockwise = way > 0;
    }
    bool winds_once = starts_to_the_right == 1;
    switch (figure) {
        case Convex: return winds_once && lefts == count;
        case WeaklyConvex: return winds_once && rights == 0;
        case Counterclockwise: return is_counterclockwise && !has_meeting_sides(points);
        case Polygon: return !has_meeting_sides(points);
        default:
            if (winds_once && std::max(lefts, rights) == count) return true;
            if (count > MAX_NONCOLLINEAR) reject("more than 10000 points cannot be checked for three on a line");
            return !has_three_on_a_line(points);
    }
}

void each_row(size_t scope, const std::function<void()>& visit) {
    if (scope == 0) return visit();
    each_row(scopes[scope].parent, [&] {
        Run run = run_of(scope);
        for (size_t row = run.start; row < run.end; row++) move_to(scope, run.start, row), visit();
    });
}

// Rejects the input unless the rule holds in each row of the scope in which the guards do.
template <class Rule>
void require(Text constraint, size_t scope, const vector<Count>& guards, Rule holds) {
    each_row(scope, [&] {
        for (const Count& guard : guards) {
            Value value = guard();
            if (value.state == Undefined) reject("a result overflows or is undefined in " + std::string(constraint));
            if (!value.is(1)) return;
        }
        if (!holds()) reject("the input breaks " + std::string(constraint));
    });
}

// Named sets

enum Action { Look, Insert, InsertCopy, Remove };

// The column `flag` says whether the set has the row's value. A change is made where all the guards hold.
struct SetUse {
    Action action;
    size_t flag;
    vector<size_t> columns;
    vector<Count> guards;
};

// It starts empty in each row of the scope `test`. The columns `sizes` get its size before each row.
struct NamedSet {
    size_t test;
    vector<size_t> sizes;
    vector<SetUse> uses;
    std::multiset<vector<Int>> members = {};

    void use(const SetUse& own) {
        vector<Int> member;
        for (size_t column : own.columns) {
            if (var(column).state == Absent) return;
            member.push_back(var(column).number);
        }
        auto found = members.find(member);
        bool is_member = found != members.end();
        store(own.flag, is_member);
        for (const Count& guard : own.guards) {
            if (!guard().is(1)) return;
        }
        if (own.action == InsertCopy || (own.action == Insert && !is_member)) members.insert(member);
        if (own.action == Remove && is_member) members.erase(found);
    }

    // Fills the columns for the current row of a scope, and for all the rows below it.
    void follow(size_t scope) {
        if (scope == test) members.clear();
        for (size_t size : sizes) {
            if (vars[size].scope == scope) store(size, members.size());
        }
        for (const SetUse& own : uses) {
            if (vars[own.flag].scope == scope) use(own);
        }
        for (size_t child = 1; child < scopes.size(); child++) {
            Run run = scopes[child].parent == scope ? run_of(child) : Run();
            for (size_t row = run.start; row < run.end; row++) move_to(child, run.start, row), follow(child);
        }
    }
};

std::set<Text> arguments;

void declare();
void read_layout();
void check();

}  // namespace spec

int main(int count, char** words) {
    using namespace spec;
    std::string bytes;
    char chunk[1 << 16];
    while (size_t length = std::fread(chunk, 1, sizeof chunk, stdin)) bytes.append(chunk, length);
    arguments.insert(words + 1, words + count);
    declare();
    input = is_loose ? trimmed(bytes) : bytes;
    rows_left = (bytes.size() + 1) * scopes.size() + (1 << 20);
    read_layout();
    if (peek() != EOF) expected("the end of the file");
    check();
    return 42;
}

// The spec
