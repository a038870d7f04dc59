"""Words that hold a sentence together and say little of its subject."""

FUNCTION_WORDS = frozenset(
    """
    a an the this that these those each every either neither some any no all both few many much
    more most less least several such other another own same enough
    i me my mine myself we us our ours ourselves you your yours yourself he him his himself she her
    hers herself it its itself they them their theirs themselves one someone somebody something
    anyone anybody anything everyone everybody everything nobody nothing none
    who whom whose which what whatever when whenever where wherever why how whether
    about above across after against along among amongst around as at before behind below beside
    besides between beyond by despite down during except for from in inside into like near of off
    on onto out outside over per since than through throughout till to toward towards under unlike
    until up upon via with within without
    and but or nor so yet because although though while whilst whereas if unless once
    am is are was were be been being have has had having do does did done get gets got gotten
    will would shall should can cannot could may might must ought
    i'm i've i'd i'll we're we've we'll you're you've you'll he's she's it's they're that's there's
    what's let's isn't aren't wasn't weren't don't doesn't didn't haven't hasn't won't wouldn't
    can't couldn't shouldn't ain't im ive dont didnt cant thats
    not never always often sometimes usually already still just only even ever again also too very
    quite rather pretty really almost nearly perhaps maybe probably actually indeed
    here there now then thus hence therefore however moreover furthermore nevertheless otherwise
    instead anyway anyways well oh ok okay yes yeah etc
    """.split()
)
