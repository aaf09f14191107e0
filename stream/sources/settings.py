from stream.section import Section


class SourceSettings(Section):
    pass
