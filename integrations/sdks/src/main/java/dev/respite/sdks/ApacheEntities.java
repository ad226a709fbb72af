package dev.respite.sdks;

import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.util.List;
import org.apache.hc.client5.http.entity.mime.ContentBody;
import org.apache.hc.client5.http.entity.mime.InputStreamBody;
import org.apache.hc.client5.http.entity.mime.MultipartPart;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.io.entity.BufferedHttpEntity;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.FileEntity;
import org.apache.hc.core5.http.io.entity.PathEntity;
import org.apache.hc.core5.http.io.entity.StringEntity;

/**
 * Tells whether an entity is still whole after it has been written. {@code isRepeatable()} does not: it is true of a
 * callback, which mostly copies a stream, and of a form with a stream whose length was given.
 */
final class ApacheEntities {
    private static final String FORMS = ContentBody.class.getPackageName();

    private ApacheEntities() {}

    static boolean canBeWrittenAgain(HttpEntity entity) {
        return entity.isRepeatable()
                && (entity.getContentLength() == 0
                        || entity instanceof StringEntity
                        || entity instanceof ByteArrayEntity
                        || entity instanceof BufferedHttpEntity
                        || entity instanceof FileEntity
                        || entity instanceof PathEntity
                        || isFormWithoutStreams(entity));
    }

    /** A form's class, and its way to its parts, are not public. */
    private static boolean isFormWithoutStreams(HttpEntity entity) {
        try {
            return entity.getClass().getPackageName().equals(FORMS)
                    && get(get(entity, "getMultipart"), "getParts") instanceof List<?> parts
                    && parts.stream().allMatch(part -> isTextBytesOrFile(((MultipartPart) part).getBody()));
        } catch (ReflectiveOperationException | InaccessibleObjectException e) {
            return false;
        }
    }

    private static boolean isTextBytesOrFile(ContentBody part) {
        return part.getClass().getPackageName().equals(FORMS) && !(part instanceof InputStreamBody);
    }

    private static Object get(Object owner, String getter) throws ReflectiveOperationException {
        Method method = owner.getClass().getDeclaredMethod(getter);
        method.setAccessible(true);
        return method.invoke(owner);
    }
}
