#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rankscope {

enum class Ink : std::uint8_t { Plain, Bold, Faint, Red, Yellow, Green };

/// Throws a UserError if standard output does not take it all.
void printResult(std::string_view bytes);
/// A line on standard error, after "rankscope: ".
void printWarning(std::string_view text);

/// Text for standard output. Whatever it is given stays text; it wraps and colours only on a terminal.
class Page {
public:
    struct Cell {
        std::string text;
        Ink ink = Ink::Plain;
    };
    struct TableRow {
        std::vector<Cell> cells;
        std::vector<std::string> remarks; ///< A line each, under the second column.
    };

    Page();

    /// `lead` starts the first line, and the others are indented as far.
    void paragraph(std::string_view text, Ink ink = Ink::Plain, std::string_view lead = {});
    /// Keeps the lines as they are, so that they can be copied.
    void lines(std::string_view text, std::string_view indent = {});
    /// One empty line, unless the page starts or one is there.
    void gap();
    void heading(std::string_view text);
    /// The second column gives way where the terminal is narrow.
    void table(const std::vector<TableRow>& rows);
    void print() const { printResult(text_); }

private:
    std::string inked(const std::string& text, Ink ink) const;

    std::string text_;
    std::size_t width_ = std::string::npos;
    bool coloured_ = false;
};

} // namespace rankscope
