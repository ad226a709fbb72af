package dev.respite.spring;

/** The request attributes by which a call through one of Spring's clients tells its guard about itself. */
public final class RespiteAttributes {
    /** The app's name. Without it, a call goes to the only app that serves its URL. */
    public static final String APP = "respite.app";

    /** The account's id, never a token. Without it, the account is a digest of the request's token. */
    public static final String ACCOUNT = "respite.account";

    /** The job's id. A job that is held back books a turn, and keeps it when it asks again. */
    public static final String JOB = "respite.job";

    /** The customer's id. Tenants share each app-wide limit fairly. */
    public static final String TENANT = "respite.tenant";

    /** The chat, channel, ad account or login that the platform counts by, if neither the URL nor the body shows it. */
    public static final String TARGET = "respite.target";

    /** {@code normal} or {@link #BACKGROUND}. */
    public static final String PRIORITY = "respite.priority";

    /** The priority that leaves a reserve of every budget to other calls. */
    public static final String BACKGROUND = "background";

    /** The call's price in the units of its budgets, if it is not the platform's usual one. */
    public static final String COST = "respite.cost";

    private RespiteAttributes() {}
}
