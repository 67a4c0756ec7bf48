#pragma once

#include "tests/support/suite.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonObject>
#include <QStringList>
#include <QTemporaryDir>

class QProcess;

namespace rankscope::test {

struct Finished {
    int status = -1; ///< -1 if it could not start, crashed or hung.
    QByteArray out;
    QByteArray err;

    QJsonObject json() const;
    QJsonArray issues() const { return json()["issues"].toArray(); }
};

inline constexpr const char* commandPath = RANKSCOPE_BINARY_DIR "/rankscope";

/// With no display, and with NAME=VALUE pairs added to the environment.
void startProgram(QProcess& process, const QString& program, const QStringList& arguments,
                  const QStringList& environment = {});
Finished runProgram(const QString& program, const QStringList& arguments, const QByteArray& input = {},
                    const QStringList& environment = {});
Finished command(const QStringList& arguments, const QByteArray& input = {});
/// The issues of the JSON export.
QJsonArray exportedIssues(const QStringList& runAndOptions);
/// "io.c:24"
QString placeOfIssue(const QJsonValue& issue);
QStringList placesOfIssues(const QJsonValue& issues);
/// Empty if no issue is there.
QJsonObject issueAt(const QJsonValue& issues, const QString& place);
/// What Python's own reader of "csv", "json", "xml" or "html" makes of the bytes. See read_back.py.
QJsonValue readBack(const QString& format, const QByteArray& bytes);
/// Of XML or HTML that was read back: the text, or one attribute, of each element whose path ends so.
QStringList elementTexts(const QJsonValue& elements, const QString& pathEnd, const QString& attribute = {});

struct Fault {
    QString function = "relax";
    int line = 10;
    QString file = "solver.c";
    QString caller = "main";
    QString headline = "Invalid write of size 8";
    QString folder = "/cluster/build/src";
};

/// A folder outside any git work tree.
class Scratch : public QTemporaryDir {
public:
    /// Copies a case of tests/data/runs, and returns the copy's folder.
    QString copyOfRun(const QString& name, const QString& as = {}) const;
    /// A run whose ranks each have one whole memcheck log with these faults. No two such runs share a pid.
    QString runWith(const QString& name, const QList<Fault>& faults, int ranks = 2) const;
    QString idAt(const QString& run, const QString& place) const;
};

/// Text that is markup, a formula or a control code in one format or another.
inline constexpr const char* awkwardText =
    "=1+1 <b>bold</b> ]]> a|b `tick` ``` \"q\" &amp; *x* [l](u) {0}\nnext\x1b[31m\x07";
/// The same as every format but JSON gives it back.
QString awkwardTextShown();
/// A run with awkward text in a function, a path and a message, and in the note of its one issue.
QString awkwardRun(const Scratch& scratch);

} // namespace rankscope::test
