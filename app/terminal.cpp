#include "app/terminal.h"

#include "core/export/wording.h"
#include "core/model/qt_text.h"
#include "core/model/text.h"
#include "core/model/user_error.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <utility>

#include <sys/ioctl.h>
#include <unistd.h>

namespace rankscope {
namespace {

std::size_t columnsTaken(std::string_view text) {
    return static_cast<std::size_t>(toQString(text).size());
}

std::string cutToColumns(const std::string& text, std::size_t width) {
    return columnsTaken(text) <= width ? text
                                       : toQString(text).left(static_cast<qsizetype>(width) - 3).toStdString() + "...";
}

/// Breaks at blanks. A word that is longer than a line stays whole.
std::vector<std::string> wrappedLines(std::string_view text, std::size_t width) {
    std::vector<std::string> lines;
    for (const std::string_view given : split(text, '\n')) {
        lines.emplace_back();
        bool first = true;
        for (const std::string_view word : split(given, ' ')) {
            if (!std::exchange(first, false)) {
                if (width != std::string::npos && columnsTaken(lines.back()) + 1 + columnsTaken(word) > width) {
                    lines.emplace_back();
                } else {
                    lines.back() += ' ';
                }
            }
            lines.back() += word;
        }
    }
    return lines;
}

} // namespace

void printResult(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() || std::fflush(stdout) != 0) {
        throw UserError(std::string("Cannot write to standard output: ") + std::strerror(errno) + ".");
    }
}

void printWarning(std::string_view text) {
    std::fputs(("rankscope: " + printable(text) + "\n").c_str(), stderr);
}

Page::Page() {
    if (isatty(STDOUT_FILENO) == 0) {
        return;
    }
    constexpr std::size_t narrowest = 40;
    if (winsize size{}; ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
        width_ = std::max<std::size_t>(size.ws_col, narrowest);
    }
    coloured_ = qEnvironmentVariableIsEmpty("NO_COLOR") && qgetenv("TERM") != "dumb";
}

std::string Page::inked(const std::string& text, Ink ink) const {
    constexpr std::array<const char*, 6> codes{"", "\033[1m", "\033[2m", "\033[1;31m", "\033[33m", "\033[1;32m"};
    return coloured_ && ink != Ink::Plain ? codes.at(static_cast<std::size_t>(ink)) + text + "\033[0m" : text;
}

void Page::paragraph(std::string_view text, Ink ink, std::string_view lead) {
    if (text.empty()) {
        return;
    }
    std::string start(lead);
    for (const std::string& line :
         wrappedLines(printable(text), width_ == std::string::npos ? width_ : width_ - lead.size())) {
        text_.append(start).append(inked(line, ink)).append("\n");
        start.assign(lead.size(), ' ');
    }
}

void Page::lines(std::string_view text, std::string_view indent) {
    const std::string clean = printable(text.ends_with('\n') ? text.substr(0, text.size() - 1) : text);
    for (const std::string_view line : clean.empty() ? std::vector<std::string_view>() : split(clean, '\n')) {
        text_.append(indent).append(line).append("\n");
    }
}

void Page::gap() {
    if (!text_.empty() && !text_.ends_with("\n\n")) {
        text_ += '\n';
    }
}

void Page::heading(std::string_view text) {
    gap();
    paragraph(text, Ink::Bold);
}

void Page::table(const std::vector<TableRow>& rows) {
    constexpr std::size_t between = 2;
    constexpr std::size_t widestCell = 72;
    constexpr std::size_t narrowestTitle = 20;
    std::vector<std::size_t> widths;
    for (const TableRow& row : rows) {
        widths.resize(std::max(widths.size(), row.cells.size()));
        for (std::size_t i = 0; i < row.cells.size(); ++i) {
            widths[i] = std::clamp(columnsTaken(row.cells[i].text), widths[i], widestCell);
        }
    }
    if (widths.size() < 2) {
        return;
    }
    std::size_t others = 0;
    for (std::size_t i = 0; i < widths.size(); ++i) {
        others += i == 1 || widths[i] == 0 ? 0 : widths[i] + between;
    }
    widths[1] = std::min(widths[1], std::max(narrowestTitle, width_ - std::min(width_, others)));

    const std::string indent(widths[0] + 2 * between, ' ');
    for (const TableRow& row : rows) {
        // A title that does not fit goes on in the next line, since its end names the function.
        const std::vector<std::string> title = wrappedLines(printableLine(row.cells.at(1).text), widths[1]);
        std::size_t padding = 0;
        for (std::size_t i = 0; i < row.cells.size(); ++i) {
            const std::string text =
                cutToColumns(i == 1 && !title.empty() ? title.front() : printableLine(row.cells[i].text), widths[i]);
            if (!text.empty()) {
                text_.append(std::exchange(padding, 0), ' ').append(inked(text, row.cells[i].ink));
            }
            padding += widths[i] == 0 ? 0 : widths[i] - columnsTaken(text) + between;
        }
        text_ += '\n';
        const std::size_t room = std::min<std::size_t>(width_ - indent.size(), 3 * widestCell);
        if (title.size() > 1) {
            text_.append(indent).append(cutToColumns(joined({title.begin() + 1, title.end()}, " "), room)).append("\n");
        }
        for (const std::string& remark : row.remarks) {
            text_.append(indent).append(inked(cutToColumns(printableLine(remark), room), Ink::Faint)).append("\n");
        }
    }
}

} // namespace rankscope
