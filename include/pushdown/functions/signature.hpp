#pragma once

#include "pushdown/plan/type.hpp"
#include "pushdown/versions/signatures.hpp"

/// The numbers and types of arguments that a function may take. It may still refuse some of them.
namespace pushdown::detail {

inline constexpr char unprobed_family = '?';
inline constexpr char lambda_family = 'l';

/// The letter of a type's family in `tests/versions/signature_probes.py`, if the probes have one like it.
constexpr char probed_family(const type& t) {
    static_assert(static_cast<int>(type_family::other) == 14, "a letter for each family");
    if (t.array_depth > 0) return 'a';
    if (t.family != type_family::other)
        return t.bytes > 8 ? unprobed_family : "??iifcdtssevmr"[static_cast<int>(t.family)];
    if (t.base == types::uuid.base) return 'u';
    return t.base == types::ipv4.base || t.base == types::ipv6.base ? 'p' : unprobed_family;
}

constexpr bool is_container_family(char family) { return family == 'a' || family == 'm' || family == 'r'; }

/// The forms of a function, as in `3(s,dt,dt)4(s,dt,dt,s)` or `1(a)2(l,a)3+`. Each is a number of arguments, perhaps
/// with the families that each may have, or `*` for all. Several may have one number. `+` stands for any greater one.
class function_signature {
public:
    /// No form lists the families of more arguments.
    static constexpr int most_typed = 4;

    /// By the engine's own name, and no alias. One that was not measured takes anything.
    constexpr explicit function_signature(const text& name) {
        using measured_signatures::slot_count, measured_signatures::slots;
        const char* const wanted = name.data;
        for (unsigned slot = name.hash % slot_count; slots[slot] != 0; slot = (slot + 1) % slot_count) {
            const char* const record = measured_signatures::records + (slots[slot] - 1);
            int same = 0;
            while (same < name.size && record[same] == wanted[same] && wanted[same] != ':') ++same;
            if (same < name.size || record[same] != ':') continue;
            forms_ = record + same + 1;
            return;
        }
    }

    constexpr bool takes(int count) const {
        if (count < 0) return false;
        const char* at = forms_;
        while (*at != ' ' && *at != '+' && (count > 9 || *at != '0' + count)) ++at;
        return *at == '+' ? count > at[-1] - '0' : *at != ' ';
    }

    /// Whether some form has these families. Only the places that are a bit of `judged` count.
    constexpr bool takes(const char* families, int count, unsigned judged = ~0U) const {
        bool is_typed = false;
        for (const char* at = forms_; *at != ' '; ++at) {
            if (*at != '0' + count || at[1] != '(') continue;
            if (fits(at + 2, families, count, judged)) return true;
            is_typed = true;
        }
        return !is_typed;
    }

    /// Writes `no arguments`, `3 or 4 arguments` or `2 or more arguments`, each number greater by `more`.
    constexpr void write_counts(string_buffer& out, int more) const {
        const int unlimited = least_unlimited();
        int counts[10]{};
        int found = 0;
        for (int count = 0; count <= unlimited && count <= 9; ++count)
            if (takes(count)) counts[found++] = count + more;
        const bool is_open = unlimited <= 9;
        for (int i = 0; i < found; ++i) {
            out << (i == 0 ? text{} : i + 1 < found || is_open ? text{", "} : text{" or "});
            counts[i] == 0 && found == 1 ? out << "no" : out << counts[i];
        }
        out << (is_open ? text{" or more arguments"} : counts[found - 1] == 1 ? text{" argument"} : text{" arguments"});
    }

private:
    /// The number from which on it takes any.
    constexpr int least_unlimited() const {
        const char* at = forms_;
        while (*at != ' ' && *at != '+') ++at;
        if (*at == ' ') return INT32_MAX;
        unsigned counts = 0;
        for (const char* digit = forms_; digit != at; ++digit)
            if (is_digit(*digit)) counts |= 1U << (*digit - '0');
        int least = at[-1] - '0';
        while (least > 0 && (counts >> (least - 1) & 1U) != 0) --least;
        return least;
    }

    /// What goes with an array, a map or a tuple depends on its elements, of which the probes have few. So beside
    /// one, a place that takes some plain value takes all.
    static constexpr bool fits(const char* form, const char* families, int count, unsigned judged) {
        if (families[0] == lambda_family && *form != lambda_family) return true;  // no such call was measured
        int containers = 0;
        for (int i = 0; i < count; ++i) containers += is_container_family(families[i]) ? 1 : 0;
        for (int i = 0; i < count; ++i, ++form) {
            const char given = families[i];
            const bool is_beside_container = containers > (is_container_family(given) ? 1 : 0);
            bool is_taken = (judged >> i & 1U) == 0;
            for (; *form != ',' && *form != ')'; ++form)
                is_taken |= *form == given || *form == '*' ||
                            (is_beside_container && !is_container_family(*form) && *form != lambda_family);
            if (!is_taken) return false;
        }
        return true;
    }

    const char* forms_ = "0+ ";
};

}  // namespace pushdown::detail
