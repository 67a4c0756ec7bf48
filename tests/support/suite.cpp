#include "tests/support/suite.h"

#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QTemporaryDir>
#include <QTest>

#include <cstdio>
#include <map>

namespace rankscope::test {
namespace {

std::map<QString, SuiteFactory>& suites() {
    static std::map<QString, SuiteFactory> registered;
    return registered;
}

} // namespace

bool registerSuite(const char* sourceFile, SuiteFactory factory) noexcept {
    return suites().emplace(QFileInfo(sourceFile).baseName(), factory).second;
}

int runSuite(int argc, char** argv) {
    const auto suite = argc > 1 ? suites().find(argv[1]) : suites().end();
    if (suite == suites().end()) {
        std::fputs("Name one of these suites:\n", stderr);
        for (const auto& [name, factory] : suites()) {
            std::fprintf(stderr, "  %s\n", qPrintable(name));
        }
        return 2;
    }
    const QTemporaryDir home;
    for (const char* variable : {"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"}) {
        qputenv(variable, home.filePath(variable).toUtf8());
    }
    return QTest::qExec(suite->second().get(), argc - 1, argv + 1);
}

QString dataPath(const QString& relative) {
    return RANKSCOPE_SOURCE_DIR "/tests/data/" + relative;
}

QString runPath(const QString& name) {
    return dataPath("runs/" + name + "/run");
}

QByteArray readFile(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        qFatal("cannot read %s", qPrintable(path));
    }
    return file.readAll();
}

void writeFile(const QString& path, const QByteArray& content) {
    QFile file(path);
    if (!QFileInfo(path).dir().mkpath(".") || !file.open(QIODevice::WriteOnly) ||
        file.write(content) != content.size()) {
        qFatal("cannot write %s", qPrintable(path));
    }
}

} // namespace rankscope::test
