#pragma once

#include "core/model/qt_text.h"
#include "core/model/rank_set.h"
#include "core/model/text.h"

/// Qt takes text for markup in tooltips, labels and menus. What comes from logs and users passes through here.
namespace rankscope::ui {

using Qt::StringLiterals::operator""_s;

/// A tooltip that shows exactly this text.
QString plainTip(const QString& text);
/// For a menu entry, tab or button, where an ampersand would mark a shortcut.
QString plainCaption(QString text);
/// Markup that shows exactly this text.
QString escaped(std::string_view text);
/// As escaped, but what stands between backquotes is set as code.
QString escapedWithCode(std::string_view text);
/// "Not a problem" for "not-a-problem".
QString spelledOut(std::string_view name);

/// "1,3,5,7", or "8,192 ranks" where a list would be cut short.
QString briefRanks(const RankSet& ranks);

inline QString countedText(std::uint64_t number, std::string_view noun) {
    return toQString(counted(number, noun));
}

} // namespace rankscope::ui
