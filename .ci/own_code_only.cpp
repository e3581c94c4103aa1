// A plugin for clang-tidy 19, which matches every check against the system headers too and then discards what it
// finds there. That is most of its time. With this loaded it sees only what is declared outside of them.
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

#include <memory>
#include <string>
#include <vector>

namespace {

class scope_narrower : public clang::ASTConsumer {
public:
    void HandleTranslationUnit(clang::ASTContext& context) override {
        const clang::SourceManager& sources = context.getSourceManager();
        std::vector<clang::Decl*> own;
        // Those that are not loaded yet are in the precompiled header, which holds nothing of ours.
        for (clang::Decl* declared : context.getTranslationUnitDecl()->noload_decls())
            if (const clang::SourceLocation place = sources.getExpansionLoc(declared->getLocation());
                place.isValid() && !sources.isInSystemHeader(place))
                own.push_back(declared);
        context.setTraversalScope(own);
    }
};

class own_code_only : public clang::PluginASTAction {
protected:
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& /*compiler*/,
                                                          llvm::StringRef /*file*/) override {
        return std::make_unique<scope_narrower>();
    }
    bool ParseArgs(const clang::CompilerInstance& /*compiler*/, const std::vector<std::string>& /*words*/) override {
        return true;
    }
    ActionType getActionType() override { return AddBeforeMainAction; }
};

const clang::FrontendPluginRegistry::Add<own_code_only> registered{"own-code-only", "Passes over system headers"};

}  // namespace
