def _add_modules(modules: "dict[str, tuple[bool, str]]") -> None:
    """Lets `import` find these modules. Each says whether it is a package, and has its code."""
    import sys
    from importlib.machinery import ModuleSpec
    from types import ModuleType

    class Importer:
        def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
            if name not in modules:
                return None
            return ModuleSpec(name, self, is_package=modules[name][0])  # type: ignore[arg-type]

        def create_module(self, spec: ModuleSpec) -> None:
            return None

        def exec_module(self, module: ModuleType) -> None:
            name = module.__name__
            code = compile(modules[name][1], name, "exec", dont_inherit=True)
            exec(code, vars(module))  # noqa: S102

    sys.meta_path.insert(-1, Importer())
