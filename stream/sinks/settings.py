from stream.section import Section


class Subscription(Section):
    pass
