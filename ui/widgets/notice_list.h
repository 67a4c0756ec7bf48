#pragma once

#include "ui/widgets/parts.h"

#include <map>

namespace rankscope::ui {

/// Messages that stay in the window until they are dealt with or closed, where others would open a dialog.
class NoticeList : public QWidget {
    Q_OBJECT

public:
    NoticeList();

    /// Replaces the notice that has this key.
    void post(const QString& key, Glyph glyph, const QString& text, const std::vector<Offer>& offers = {});
    void withdraw(const QString& key);
    void withdrawAll();
    QStringList texts() const;

private:
    std::map<QString, QWidget*> notices_;
};

} // namespace rankscope::ui
