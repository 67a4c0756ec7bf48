#include "core/analysis/kind_table.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <algorithm>
#include <stdexcept>

namespace rankscope {
namespace {

struct TitledKind {
    std::string kind;
    std::string title;
};

std::vector<TitledKind> readKindTable() {
    QFile file(QStringLiteral(":/rules/kinds.json"));
    if (!file.open(QIODevice::ReadOnly)) {
        throw std::logic_error("the table of kinds was not built in");
    }
    std::vector<TitledKind> table;
    for (const QJsonValue row : QJsonDocument::fromJson(file.readAll())[u"kinds"].toArray()) {
        table.push_back({row[u"kind"].toString().toStdString(), row[u"title"].toString().toStdString()});
    }
    return table;
}

const std::vector<TitledKind>& kindTable() {
    static const std::vector<TitledKind> table = readKindTable();
    return table;
}

} // namespace

std::string titleOfKind(std::string_view kind) {
    const auto& table = kindTable();
    if (const auto row = std::ranges::find(table, kind, &TitledKind::kind); row != table.end()) {
        return row->title;
    }
    std::string title(kind);
    std::ranges::replace(title, '-', ' ');
    if (!title.empty() && title[0] >= 'a' && title[0] <= 'z') {
        title[0] = static_cast<char>(title[0] - 'a' + 'A');
    }
    return title;
}

std::vector<std::string> knownKinds() {
    std::vector<std::string> names;
    for (const TitledKind& row : kindTable()) {
        names.push_back(row.kind);
    }
    return names;
}

} // namespace rankscope
